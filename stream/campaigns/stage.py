"""The campaign stage of one partition. Like the core, it depends on nothing but that partition's log.

the author's partition ─ Marks ─▶ the key's partition ─ Matches ─▶ the first partition ─▶ alerts
         ▲ └──────────────── Found, Deleted, Erased ────────────────▶ │
         └──────────────────────────── Wanted ────────────────────────┘
"""

from itertools import pairwise
from typing import TYPE_CHECKING, assert_never

import numpy as np

from ...connectors.post import Post
from ..budget import DAY
from ..columns import Columns
from ..effects import Effects
from .alerting import due_alerts
from .marks import AUTHOR, MARK, POST, keys_of, marks_of
from .matching import MATCH, matches_on
from .messages import Body, Deleted, Erased, Marks, Matches, Message, encode_message
from .recent import Found, OpenShelf, Shelf, Wanted, member_of
from .state import ROUND_SECONDS
from .tape import take

if TYPE_CHECKING:
    from ..core import Core

LINKING_PARTITION = 0
KEPT_ROUNDS, _ERASED_ROUNDS = 3_600 // ROUND_SECONDS, DAY // ROUND_SECONDS
MAX_MARKS, MAX_RECENT_BYTES = 1_000_000, 64_000_000  # over all partitions
_MATCHES_AT_ONCE, _NAMES_AT_ONCE = 20_000, 100
_MAX_SHELF_ROUNDS, _NUMBERS_PER_ROUND, _ALL_ROUNDS = 150, 2**24, 2**32 - 1


class Stage:
    def __init__(self, core: "Core", effects: Effects) -> None:
        self._core, self._effects, self._own = core, effects, core.state.campaigns
        self._on, self._progress = core.state.header.settings.campaigns, self._own.progress
        self._now = core.state.header.clock

    def see(self, batch: Columns, times: np.ndarray) -> None:
        """Takes new posts of this partition's authors, with their rising log times."""
        if not self._on:
            self._pass_on_deletions(batch)
            return
        own, turns = self._own, np.flatnonzero(np.diff(times // ROUND_SECONDS, prepend=-1)).tolist()
        for start, end in pairwise([*turns, len(times)]):
            self._advance(float(times[start]))
            while start < end:
                start = own.shelf.fill(batch, times, start, end)
                self._now = own.shelf.arrivals[-1]
                if own.shelf.is_full:
                    self._close_shelf()

    def tick(self) -> None:
        forgotten = self._round - _ERASED_ROUNDS
        self._progress.erased = {author: when for author, when in self._progress.erased.items() if when > forgotten}
        if self._on:
            self._advance(self._now)
        else:
            self._follow_members(self._own.shelf.posts, self._own.shelf.keys)  # deletions may wait there
            self._own.shelf = OpenShelf()
            self._own.recent.trim(self._now, max_bytes=0)
            self._own.marks.drop(len(self._own.marks))
            self._announce()

    def finish(self) -> None:
        """For the only partition, which has no other to wait for."""
        if self._own.shelf.posts:
            self._close_shelf()
        if self._progress.unhurried:
            self._settle(_ALL_ROUNDS)
        self._announce()

    def erase(self, author: int) -> None:
        if self._own.shelf.posts:
            self._close_shelf()
        self._own.recent.forget(AUTHOR, np.array([author], np.uint64))
        self._own.members.put(author, None)
        self._send(LINKING_PARTITION, Erased(author))

    def receive(self, message: Message) -> None:
        is_possible = 0 <= message.sender < self._core.partitions
        is_possible &= message.number < (self._round + KEPT_ROUNDS) * _NUMBERS_PER_ROUND
        if is_possible and message.number > self._progress.heard.get(message.sender, -1):
            self._progress.heard[message.sender] = message.number
            self.tick()
            self._take(message.sender, message.body)

    @property
    def _round(self) -> int:
        return int(self._now // ROUND_SECONDS)

    @property
    def _watermark(self) -> int:
        return min(self._progress.reached.get(partition, 0) for partition in range(self._core.partitions))

    def _advance(self, time: float) -> None:
        self._now = time
        # In a backlog the others are far behind anyway, and fewer, fuller messages clear it sooner.
        rounds = min(max((self._round - self._watermark) // 8, 1), _MAX_SHELF_ROUNDS)
        if self._round >= self._progress.closed + rounds:
            self._close_shelf()
            self._announce()

    def _close_shelf(self) -> None:
        own, core = self._own, self._core
        posts, keys, arrivals = own.shelf.posts, own.shelf.keys, own.shelf.arrivals or [self._now]
        own.shelf = OpenShelf()
        self._progress.closed, marks = self._round, np.empty(0, MARK)
        if posts:
            self._progress.shelves += 1
            own.recent.put(self._progress.shelves, Shelf.of(posts, keys, arrivals[-1]))
            if deleted := [at for at, post in enumerate(posts) if post.op == "delete"]:
                own.recent.forget(POST, keys[deleted, POST])
            self._follow_members(posts, keys)
            marks = marks_of(posts, keys, arrivals, core.model.post_level.alphabet, core.partition)
            if allowed := [key for key, ruling in core.state.rulings.items() if ruling.allowed]:
                marks = marks[~np.isin(marks["author"], np.array(allowed, np.uint64))]
        own.recent.trim(self._now, MAX_RECENT_BYTES // core.partitions)
        owners, round_ = (marks["key"] >> 32).astype(np.uint32) % core.partitions, int(arrivals[-1] // ROUND_SECONDS)
        for to in range(core.partitions):
            self._send(to, Marks(take(marks, np.flatnonzero(owners == to)).tobytes(), round_, self._round))

    def _pass_on_deletions(self, batch: Columns) -> None:
        if self._own.members:
            deletions = batch.where(np.array([post.op == "delete" for post in batch.posts], np.bool_))
            self._follow_members(deletions.posts, keys_of(deletions))

    def _follow_members(self, posts: list[Post], keys: np.ndarray) -> None:
        members = self._own.members
        for at in [at for at, author in enumerate(keys[:, AUTHOR].tolist()) if author in members]:
            author, post = keys[at].tolist()
            day, is_unnamed = members[author]
            if posts[at].op == "delete":
                self._send(LINKING_PARTITION, Deleted(author, post))
            elif is_unnamed:
                members.put(author, (day, False))
                self._send(LINKING_PARTITION, Found({author: member_of(posts[at])}))

    def _send(self, to: int, body: Body) -> None:
        if to == self._core.partition:
            self._take(to, body)
        else:
            # The round keeps numbers rising even if this partition's state is ever lost.
            self._progress.sent = max(self._progress.sent + 1, self._progress.closed * _NUMBERS_PER_ROUND)
            message = Message(self._core.partition, self._progress.sent, body)
            self._effects.messages.append((to, encode_message(message)))

    def _take(self, sender: int, body: Body) -> None:
        linker = self._own.linker
        match body:
            case Marks():
                if self._on:
                    self._file(sender, body)
            case Matches(rows):
                matches, erased = np.frombuffer(rows, MATCH), np.array(list(self._progress.erased), np.uint64)
                matches = take(matches, np.flatnonzero(~np.isin(matches["authors"], erased).any(axis=1)))
                for home, wanted in linker.add(matches, self._now).items():
                    self._send(home % self._core.partitions, wanted)
                self._effects.overflows["refused_links"] += linker.refused
                linker.refused = 0
            case Wanted():
                self._answer(body)
            case Found():
                linker.learn(body)
            case Deleted(author, post):
                linker.unquote(author, post)
            case Erased(author):
                linker.erase(author)
                self._progress.erased[author] = self._round
                self._core.state.needs_whole = True  # lets go of the checkpoints that hold their name and text
            case _:
                assert_never(body)
        if linker.ended or isinstance(body, Erased) or not self._on:
            self._announce()

    def _file(self, sender: int, body: Marks) -> None:
        marks, progress, room = self._own.marks, self._progress, MAX_MARKS // self._core.partitions
        rows = np.frombuffer(body.rows, MARK)
        marks.append(rows, stamp=max(body.round, progress.settled))
        progress.reached[sender], progress.unhurried = body.reached, progress.unhurried + len(rows)
        # One round more, since a batch that was published at once may straddle two.
        if self._watermark - 1 > progress.settled:
            self._settle(self._watermark - 1)
        if len(marks) > room:
            if self._own.standing(0)[: len(marks) - room].any():
                self._effects.overflows["hurried_marks"] += int(np.count_nonzero(self._own.standing(0)))
                self._settle(_ALL_ROUNDS)
            self._effects.overflows["evicted_marks"] += max(len(marks) - room, 0)
            marks.drop(len(marks) - room)

    def _settle(self, before: int) -> None:
        marks, progress = self._own.marks, self._progress
        matches = matches_on(marks, self._own.standing(before))
        if before == _ALL_ROUNDS:
            progress.unhurried = 0
        else:
            progress.settled = before
            marks.expire(before - KEPT_ROUNDS)
        self._effects.matches += len(matches)
        for start in range(0, len(matches), _MATCHES_AT_ONCE):
            self._send(LINKING_PARTITION, Matches(matches[start : start + _MATCHES_AT_ONCE].tobytes()))

    def _answer(self, wanted: Wanted) -> None:
        own, authors, found = self._own, wanted.authors, self._own.recent.find(wanted)
        for author in sorted(authors | {quote.author for quote in found.quotes.values()}):
            own.members.put(author, (int(self._now // DAY), author in authors and author not in found.members))
        accounts = list(found.members.items())
        for start in range(0, len(accounts), _NAMES_AT_ONCE):
            self._send(LINKING_PARTITION, Found(dict(accounts[start : start + _NAMES_AT_ONCE])))
        for post, quote in found.quotes.items():
            self._send(LINKING_PARTITION, Found(quotes={post: quote}))

    def _announce(self) -> None:
        self._effects.alerts += due_alerts(self._own.linker, self._now)
