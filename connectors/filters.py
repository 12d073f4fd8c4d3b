"""Which posts to keep, by keyword, language and account."""

import re
from collections.abc import Iterable, Iterator

import msgspec
import xxhash

from .post import Post
from .source import Batch, Source

# From Thai on, Unicode holds the scripts that put no spaces between words.
_SPACED_SCRIPTS_END = "\u0e00"


class Filters:
    """A post is kept if it matches one value of each kind of filter that is given.

    >>> wanted = Filters(keywords=["вибор"], languages=["uk"])
    >>> wanted.keep(Post("1", "olha", "Вибори завтра", lang="uk-UA")), wanted.keep(Post("2", "olha", "Дощ"))
    (True, False)
    """

    def __init__(
        self, keywords: Iterable[str] = (), languages: Iterable[str] = (), accounts: Iterable[str] = ()
    ) -> None:
        self.keywords = {keyword.casefold() for keyword in keywords}
        self.languages = set(map(_language, languages))
        self.accounts = set(map(_account, accounts))
        self._keyword = re.compile("|".join(map(_word_start, self.keywords)))

    def __bool__(self) -> bool:
        return bool(self.keywords or self.languages or self.accounts)

    @property
    def fingerprint(self) -> str:
        """The same for filters that keep the same posts, and empty for no filter."""
        values = [sorted(self.keywords), sorted(self.languages), sorted(self.accounts)]
        return xxhash.xxh3_64_hexdigest(msgspec.json.encode(values)) if self else ""

    def keep(self, post: Post) -> bool:
        # A deletion says too little to be judged, and the post it removes may have been kept.
        if post.op == "delete":
            return True
        if self.accounts and self.accounts.isdisjoint(map(_account, (post.author, post.handle or ""))):
            return False
        # Most platforms never state a language, so only a stated one can rule a post out.
        if self.languages and post.lang not in (None, "", "und") and _language(post.lang) not in self.languages:
            return False
        return not self.keywords or self._keyword.search(post.text.casefold()) is not None


class Filtered:
    """A source without the posts that the filters rule out. Its position moves past them all the same."""

    def __init__(self, source: Source, filters: Filters) -> None:
        self.name, self.health = source.name, source.health
        self._source, self._filters = source, filters

    def batches(self, position: str | None) -> Iterator[Batch]:
        for batch in self._source.batches(position):
            kept = list(filter(self._filters.keep, batch.posts))
            self.health.filtered += len(batch.posts) - len(kept)
            yield Batch(kept, batch.position)


def _word_start(keyword: str) -> str:
    needs_boundary = keyword[0].isalnum() and keyword[0] < _SPACED_SCRIPTS_END
    return (r"\b" if needs_boundary else "") + re.escape(keyword)


def _language(tag: str) -> str:
    return tag.casefold().replace("_", "-").partition("-")[0]


def _account(name: str) -> str:
    return name.casefold().removeprefix("@")
