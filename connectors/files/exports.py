"""The JSON that twarc, Telegram Desktop and the Reddit dumps hold, put into a post's own field names."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any
from xml.sax.saxutils import unescape  # both platforms escape only &, < and >

from ..live.telegram_messages import message_id, message_url
from ..post import MAX_LINKS

Record = dict[str, Any]
_MAX_PAGE_TWEETS = 1_000  # twice the API's largest page. Each may repeat the page's longest text


def export_reader(record: Record) -> Callable[[Record], Iterator[Record]] | None:
    if "telegram_chat" in record:
        return _telegram
    if "subreddit" in record and "created_utc" in record and ("body" in record or "selftext" in record):
        return _reddit
    if "id_str" in record and "user" in record:
        return _tweet_v1
    if "__twarc" in record or "edit_history_tweet_ids" in record or ("data" in record and "includes" in record):
        return _twarc
    return None


def _telegram(message: Record) -> Iterator[Record]:
    if message.get("type", "message") != "message":
        return
    chat = message["telegram_chat"]
    chat_id = _telegram_id(f"{_telegram_kind(chat['type'])}{chat['id']}")
    text = message.get("text_entities") or message.get("text", "")
    parts = [{"text": part} if isinstance(part, str) else part for part in ([text] if isinstance(text, str) else text)]
    sender, parent, parent_chat = map(message.get, ["from_id", "reply_to_message_id", "reply_to_peer_id"])
    yield {
        "platform": "telegram",
        "id": message_id(chat_id, message["id"]),
        "author": sender and _telegram_id(sender),
        "handle": message.get("from"),
        "channel": chat.get("name"),
        "text": "".join(part["text"] for part in parts),
        "created_at": message.get("date_unixtime") or message.get("date"),
        "url": message_url(chat_id, None, message["id"]),
        "is_repost": "forwarded_from" in message,
        "reply_to": parent and message_id(_telegram_id(parent_chat) if parent_chat else chat_id, parent),
        "links": [part.get("href", part["text"]) for part in parts if part.get("type") in ("link", "text_link")],
    }


def _telegram_kind(chat_type: str) -> str:
    if chat_type.endswith(("channel", "supergroup")):
        return "channel"
    return "chat" if chat_type.endswith("group") else "user"


def _telegram_id(peer: object) -> int:
    """An export's `channel123` in the Bot API's form, which the live sources use too."""
    name = str(peer)
    if name.startswith("channel"):
        return -(10**12 + int(name.removeprefix("channel")))
    return int(name.removeprefix("user").replace("chat", "-"))


def _reddit(item: Record) -> Iterator[Record]:
    is_comment = "body" in item
    parts = [item["body"]] if is_comment else [item.get("title"), item["selftext"]]
    yield {
        "platform": "reddit",
        "id": f"{'t1' if is_comment else 't3'}_{item['id']}",
        # Only some records have `author_fullname`, and a Reddit name never changes.
        "author": item.get("author"),
        "handle": item.get("author"),
        "channel": item["subreddit"],
        "text": unescape("\n".join(part for part in parts if part and part not in ("[deleted]", "[removed]"))),
        "created_at": item["created_utc"],
        "url": item.get("permalink") and f"https://www.reddit.com{item['permalink']}",
        "reply_to": item.get("parent_id"),
        "links": None if is_comment or item.get("is_self") else item.get("url"),
    }


def _twarc(line: Record) -> Iterator[Record]:
    """A line is one response of version 2 of the API, or one flattened tweet."""
    tweets = line.get("data", [line] if "text" in line else [])
    included = line.get("includes", {})
    users = {user["id"]: user for user in included.get("users", [])}
    others = {tweet["id"]: tweet for tweet in included.get("tweets") or included.get("posts", [])}
    if isinstance(tweets, list) and len(tweets) > _MAX_PAGE_TWEETS:
        raise ValueError(f"a response of over {_MAX_PAGE_TWEETS:,} tweets")
    plain = cache(unescape) if others else unescape  # so that retweets share their original's text
    for tweet in [tweets] if isinstance(tweets, dict) else tweets:
        references = tweet.get("referenced_tweets") or tweet.get("referenced_posts", [])
        related = {each["type"]: others.get(each["id"], each) for each in references}
        original = related.get("retweeted", {})
        whole = original if "text" in original else tweet  # a retweet's own text is cut short
        whole = whole.get("note_tweet") or whole.get("note_post") or whole
        author = tweet.get("author") or users.get(tweet.get("author_id"), {})
        # An edit gets a new id, and the history starts with the first.
        history = tweet.get("edit_history_tweet_ids") or tweet.get("edit_history_post_ids") or [tweet["id"]]
        yield _tweet(history[0], tweet, plain(whole["text"]), whole.get("entities", {})) | {
            "author": tweet.get("author_id") or author.get("id"),
            "handle": author.get("username"),
            "op": "create" if history[0] == tweet["id"] else "edit",
            "is_repost": bool(original),
            "repost_of": original.get("id"),
            "reply_to": related.get("replied_to", {}).get("id"),
        }


def _tweet_v1(tweet: Record) -> Iterator[Record]:
    original = tweet.get("retweeted_status") or {}
    whole = original or tweet
    whole = whole.get("extended_tweet", whole)
    text = unescape(whole.get("full_text") or whole["text"])
    yield _tweet(tweet["id_str"], tweet, text, whole.get("entities", {})) | {
        "author": tweet["user"].get("id_str") or tweet["user"].get("id"),
        "handle": tweet["user"].get("screen_name"),
        "is_repost": bool(original),
        "repost_of": original.get("id_str"),
        "reply_to": tweet.get("in_reply_to_status_id_str"),
    }


def _tweet(tweet_id: str, tweet: Record, text: str, entities: Record) -> Record:
    return {
        "platform": "x",
        "id": tweet_id,
        "text": text,
        "created_at": tweet.get("created_at"),
        "lang": tweet.get("lang"),
        "url": f"https://x.com/i/status/{tweet_id}",
        "links": [link.get("expanded_url") or link.get("url") for link in entities.get("urls", [])[:MAX_LINKS]],
    }
