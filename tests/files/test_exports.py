"""The platforms' and researchers' exports, with made-up content."""

import json
from datetime import UTC, datetime

from trollwatch.connectors.post import Post

TIME = datetime(2017, 10, 1, 19, 58, tzinfo=UTC)
UNIX = int(TIME.timestamp())


def lines(*records):
    return "\n".join(map(json.dumps, records))


def test_fivethirtyeight(read, notes):
    saved = (
        "external_author_id,author,content,region,language,publish_date,retweet,account_category,tweet_id\n"
        "9.06E+17,FIRST,One,Unknown,English,10/1/2017 19:58,0,RightTroll,914580356430536707\n"
        "9.06E+17,SECOND,Two,Unknown,Russian,10/1/2017 9:58,1,NonEnglish,914580356430536708\n"
    )
    first, second = read(saved)
    assert first == Post(
        "914580356430536707", "FIRST", "One", platform="x", handle="FIRST", created_at=TIME, lang="en", is_repost=False
    )
    assert (second.author, second.is_repost) == ("SECOND", True)
    assert [post.label for post in read(saved, labelled=True)] == ["RightTroll", "NonEnglish"]
    assert notes.lines == []


def test_twitter_information_operations(read):
    [post] = read(
        "tweetid,userid,user_screen_name,account_language,tweet_language,tweet_text,tweet_time,is_retweet,"
        "retweet_tweetid,in_reply_to_tweetid,urls\n"
        "11,hash=,name,en,ru,Текст,2017-10-01 19:58,true,10,,\"['https://a.example', 'https://b.example']\"\n"
    )
    assert (post.id, post.author, post.handle, post.text, post.lang) == ("11", "hash=", "name", "Текст", "ru")
    assert (post.created_at, post.is_repost, post.repost_of, post.reply_to) == (TIME, True, "10", None)
    assert post.links == ["https://a.example", "https://b.example"]


def test_meta_content_library(read, notes):
    [post] = read(
        "id,creation_time,text,post_owner.id,post_owner.username,surface.name,shared_post_id\n"
        "5,2017-10-01T19:58:00+00:00,Words,77,page,A Page,4\n"
        "6,2017-10-01T19:58:00+00:00,,77,page,A Page,\n"
        "7,2017-10-01T19:58:00+00:00,,77,page,A Page,\n"
    )
    assert (post.platform, post.author, post.handle, post.channel) == ("facebook", "77", "page", "A Page")
    assert (post.created_at, post.is_repost, post.repost_of) == (TIME, True, "4")
    assert "left out posts without text: 2" in notes


def test_a_shared_post_of_na_is_no_repost(read):
    [post] = read("id,creation_time,text,post_owner.id,shared_post_id\n5,2017-10-01,Words,77,NA\n")
    assert (post.is_repost, post.repost_of) == (False, None)


def test_crowdtangle(read):
    rows = "".join(f"Name,name,77,2017-10-01 21:58:00 CEST,https://fb.example/{n},Words,About\n" for n in (1, 2))
    page = read("Page Name,User Name,Facebook Id,Post Created,URL,Message,Description\n" + rows)
    assert [(post.id, post.author, post.text, post.created_at) for post in page] == [
        (f"https://fb.example/{n}", "77", "Words", TIME) for n in (1, 2)
    ]
    group = read("Group Name,User Name,Facebook Id,Post Created,URL,Message,Description\n" + rows)
    assert len({post.author for post in group}) == 2  # the id is the group's, not the members'
    instagram = read("Account,User Name,Likes,Post Created,URL,Title,Description\n" + rows)[0]
    assert (instagram.platform, instagram.author, instagram.text) == ("instagram", "name", "About")


def test_twarc_response_and_flattened_agree(read):
    user, original = {"id": "7", "username": "ann"}, {"id": "1", "text": "All of it &amp; more"}
    retweet = {"id": "2", "author_id": "7", "text": "RT @bob: All…", "created_at": "2017-10-01T19:58:00.000Z"}
    response = {
        "data": [retweet | {"referenced_tweets": [{"type": "retweeted", "id": "1"}]}],
        "includes": {"users": [user], "tweets": [original]},
        "__twarc": {},
    }
    flattened = retweet | {"author": user, "referenced_tweets": [{"type": "retweeted", **original}], "__twarc": {}}
    [post] = read(lines({"errors": [], "__twarc": {}}, response))
    assert (post.id, post.author, post.handle, post.text) == ("2", "7", "ann", "All of it & more")
    assert (post.platform, post.created_at, post.is_repost, post.repost_of) == ("x", TIME, True, "1")
    assert read(lines(flattened)) == read(lines(response)) == [post]


def test_an_edited_long_tweet(read):
    tweet = {"id": "9", "author_id": "7", "text": "Cut…", "note_tweet": {"text": "Whole"}}
    [post] = read(lines({"data": tweet | {"edit_history_tweet_ids": ["8", "9"]}, "__twarc": {}}))
    assert (post.id, post.op, post.text) == ("8", "edit", "Whole")


def test_twarc_version_1(read):
    tweet = {"id_str": "2", "full_text": "Words", "user": {"id_str": "7", "screen_name": "ann"}}
    [post] = read(lines(tweet | {"created_at": "Sun Oct 01 19:58:00 +0000 2017", "in_reply_to_status_id_str": "1"}))
    assert (post.id, post.author, post.text, post.created_at, post.reply_to) == ("2", "7", "Words", TIME, "1")


def test_reddit(read):
    item = {"author": "ann", "subreddit": "news", "created_utc": UNIX}
    saved = lines(
        item | {"id": "a", "body": "&gt; quote", "parent_id": "t3_c"},
        item | {"id": "b", "body": "[removed]"},
        item | {"id": "c", "title": "Title", "selftext": "[deleted]", "url": "https://a.example"},
        item | {"id": "d", "body": "Orphan", "author": "[deleted]", "created_utc": str(UNIX)},
    )
    comment, submission, orphan = read(saved)
    assert (comment.id, comment.author, comment.text, comment.reply_to) == ("t1_a", "ann", "> quote", "t3_c")
    assert (submission.id, submission.text, submission.links) == ("t3_c", "Title", ["https://a.example"])
    assert orphan.author.startswith("row-") and orphan.created_at == comment.created_at == TIME
    assert {post.label for post in read(saved, labelled=True, columns={"label": "subreddit"})} == {"news"}


def test_telegram_desktop(read, notes):
    sent = {"type": "message", "date": "2017-10-01T22:58:00", "date_unixtime": str(UNIX), "from": "Олена"}
    link = {"type": "text_link", "text": "тут", "href": "https://a.example"}
    messages = [
        {"id": 1, "type": "service", "actor_id": "user5", "text": ""},
        sent | {"id": 2, "from_id": "user5", "text": ["Читайте ", link], "reply_to_message_id": 1},
        sent | {"id": 3, "from_id": "user5", "text": "", "photo": "photos/1.jpg"},
        sent | {"id": 4, "from_id": "channel9", "text": "Чуже", "forwarded_from": None},
    ]
    chat = {"name": "Чат", "type": "public_supergroup", "id": 123, "messages": messages}
    reply, forward = read(json.dumps(chat, indent=1))
    assert (reply.id, reply.reply_to) == ("-1000000000123:2", "-1000000000123:1")
    assert (reply.platform, reply.author, reply.channel, reply.created_at) == ("telegram", "5", "Чат", TIME)
    assert (reply.text, reply.links, reply.is_repost) == ("Читайте тут", ["https://a.example"], False)
    assert (forward.author, forward.is_repost) == ("-1000000000009", True)
    assert "without text: 1" in notes

    account = {"contacts": {"list": [{"first_name": "A"}]}, "chats": {"list": [chat]}}
    everything = read(json.dumps(account | {"left_chats": {"list": [chat | {"id": 124}]}}))
    assert everything[:2] == [reply, forward]
    assert [post.id for post in everything[2:]] == ["-1000000000124:2", "-1000000000124:4"]
