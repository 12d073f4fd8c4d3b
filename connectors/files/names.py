"""The column names that are understood without --columns."""

from functools import lru_cache

from .cells import composed

Names = dict[str, list[str]]


@lru_cache(maxsize=4_096)
def name_key(name: str) -> str:
    """`Created At`, `created_at` and `createdAt` are one name."""
    return "".join(filter(str.isalnum, composed("NFKC", name).casefold())) or name.strip()


def names(**spellings: str) -> Names:
    """Each field's names, the surest first."""
    return {field: [name_key(name) for name in listed.split()] for field, listed in spellings.items()}


COMMON_NAMES = names(
    text="text full_text tweet_text post_text message_text comment_text raw_content content body message tweet"
    " comment post caption текст текст_допису текст_повідомлення текст_поста текст_коментаря текст_публікації"
    " повідомлення зміст допис пост коментар публікація твіт сообщение комментарий",
    id="id id_str post_id tweet_id message_id comment_id status_id ідентифікатор ід id_допису id_повідомлення",
    author="author author_id user_id account_id from_id sender_id user account username user_screen_name"
    " author_username screen_name handle author_name sender from poster автор id_автора автор_допису користувач"
    " акаунт аккаунт обліковий_запис ім'я_користувача імʼя_користувача відправник нікнейм нік пользователь",
    handle="handle username screen_name user_screen_name author_username нікнейм нік",
    platform="platform network платформа соцмережа мережа",
    channel="channel chat subreddit канал чат",
    created_at="created_at created_utc created timestamp datetime published_at publish_date published posted_at"
    " date time дата_і_час дата_й_час дата_та_час дата_публікації дата_створення створено опубліковано дата"
    " час_публікації час",
    clock="time час время",  # not a field: the time of day, where it has a column beside the date
    lang="lang language мова язык",
    url="url permalink post_url link посилання ссылка",
    is_repost="is_repost is_retweet repost retweet репост ретвіт",
    repost_of="repost_of",
    reply_to="reply_to in_reply_to parent_id відповідь_на",
    links="links urls",
    op="op",
    label="label class category group мітка позначка клас категорія група метка",
    source="source джерело",
)
