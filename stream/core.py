"""The core: posts and control records in, new state and effects out. It knows neither Kafka nor the clock.

The state after a log is the same however that log is cut into batches, which is what makes a replay safe.
"""

from collections.abc import Callable, Iterator
from itertools import compress, islice
from typing import assert_never

import numpy as np
from numpy.typing import NDArray

from ..connectors.post import Post
from ..models import Model
from .alerts import Alert, moment, stable_id
from .authors import DUPLICATE, Looks
from .budget import Budget, share_of
from .campaigns.stage import Stage
from .columns import Columns, author_key
from .controls import Ask, Configure, Control, Erase, Rule, Ruling, Tick
from .dossier import Dossier, mark_spans
from .effects import Effects
from .reports import Reply, report_on
from .resends import first_sightings
from .state import State

MAX_PLATFORMS = 256  # that a lookup without a platform tries
_NO_RULING = Ruling()
# The post's place in its batch, the author's key, their posts, those counted, risk, group, and the post's score.
Look = tuple[int, int, int, int, float, int, float]


class Core:
    def __init__(self, state: State, models: Callable[[str], Model], partition: int = 0, partitions: int = 1) -> None:
        self.state, self.models, self.partition, self.partitions = state, models, partition, partitions

    @property
    def model(self) -> Model:
        return self.models(self.state.header.settings.model)

    def drop_resends(self, posts: list[Post], time: float, effects: Effects) -> list[bool]:
        """The first step, for posts of one day of which the last came at `time`. Says which of them are new."""
        effects.alerts += self.state.advance(time)
        new = first_sightings(posts, self.state)
        if not all(new):
            effects.posts.update(
                (post.platform, "duplicate") for post, kept in zip(posts, new, strict=True) if not kept
            )
        return new

    def take(self, posts: list[Post], time: float, effects: Effects) -> None:
        """Both steps, for posts that all arrive at one time."""
        posts = list(compress(posts, self.drop_resends(posts, time, effects)))
        self.apply(posts, np.full(len(posts), self.state.header.clock), effects)

    def apply(self, posts: list[Post], times: NDArray[np.float64], effects: Effects) -> None:
        """The second step, for the new posts and their rising log times."""
        batch, model = Columns.of(posts), self.model
        self._note_origins(batch, times, model)
        created, changes = np.flatnonzero(~batch.is_change), np.flatnonzero(batch.is_change).tolist()
        counted = batch.where(~batch.is_change)
        _, outcomes, looks = self.state.authors.count(counted, model, self.state.day)
        effects.note(counted, outcomes, looks.scores)
        places, notable = self._notable(looks, counted.author[looks.post], created[looks.post])
        stamps = times.tolist()
        # A deletion must meet the dossier as it stood at that point of the log.
        for at, earlier in zip(changes, np.diff(places.searchsorted(changes), prepend=0).tolist(), strict=True):
            self._follow(islice(notable, earlier), posts, stamps, model, effects)
            self._change(posts[at], stamps[at], effects)
        self._follow(notable, posts, stamps, model, effects)
        is_new = batch.is_change.copy()
        is_new[created] = outcomes != DUPLICATE
        Stage(self, effects).see(batch.where(is_new), times[is_new])

    def control(self, record: Control, time: float, effects: Effects) -> None:
        state = self.state
        effects.alerts += state.advance(time)
        match record:
            case Configure(settings):
                if self.models(settings.model).id != state.header.settings.model:
                    state.header.budget = Budget(spent=state.header.budget.spent)
                state.header.settings = settings
            case Ask(author, platform, request):
                reports = (report_on(each, author, state, self.model) for each in self._platforms(platform))
                effects.replies.append(Reply(request, [report for report in reports if report]))
            case Rule(author, platform, ruling):
                self._rule(author_key(platform, author), ruling, effects)
            case Erase(author, platform):
                for each in self._platforms(platform):
                    self._erase(author_key(each, author), effects)
            case Tick():
                pass
            case _:
                assert_never(record)
        Stage(self, effects).tick()

    def _platforms(self, platform: str | None) -> list[str]:
        known = self.state.header.platforms if platform is None else [platform]
        if len(known) == MAX_PLATFORMS:  # junk names must not hide anyone whose text is kept
            return sorted({*known, *(dossier.platform for dossier in self.state.dossiers.values())})
        return known

    def _note_origins(self, batch: Columns, times: NDArray[np.float64], model: Model) -> None:
        header, posts = self.state.header, batch.posts
        for platform in batch.platforms:
            if (platform or "") not in header.platforms and len(header.platforms) < MAX_PLATFORMS:
                header.platforms.append(platform or "")
        uncalibrated = set(batch.platforms).difference(model.calibrated_platforms if model.calibrated else ())
        may_start = header.budget.since is None and uncalibrated
        if may_start and any(post.is_live for post in {post.feed: post for post in posts}.values()):
            places = (at for at, post in enumerate(posts) if post.platform in uncalibrated and post.is_live)
            header.budget.since = next((float(times[at]) for at in places), None)

    def _notable(self, looks: Looks, keys: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, Iterator[Look]]:
        """The few looks that may touch a dossier, and their posts' places in the batch."""
        wanted, rulings = looks.risk >= self.model.watch_level, self.state.rulings
        if rulings:
            wanted |= np.fromiter(map(rulings.__contains__, keys.tolist()), np.bool_, len(keys))
        chosen = self.state.authors.follow(looks.slot, wanted)
        columns = [column[chosen] for column in (places, keys, looks.posts, looks.counted, looks.risk, looks.group)]
        columns.append(looks.scores[chosen, looks.group[chosen]])
        return columns[0], zip(*(column.tolist() for column in columns), strict=True)

    def _follow(
        self, looks: Iterator[Look], posts: list[Post], times: list[float], model: Model, effects: Effects
    ) -> None:
        dossiers, rulings, raised = self.state.dossiers, self.state.rulings, []
        for at, key, seen, counted, risk, group, score in looks:
            dossier, ruling = dossiers.get(key), rulings.get(key, _NO_RULING)
            is_followed = ruling.watched or (risk >= model.watch_level and not ruling.allowed)
            if dossier and (counted == 1 or not is_followed):
                dossiers.put(key, dossier := dossier.after_episode())
            if not is_followed:
                continue
            post, time = posts[at], times[at]
            dossier = dossier or Dossier(post.platform or "")
            dossier.add(post, time, score, risk)
            dossiers.put(key, dossier)
            if risk < model.watch_level:  # only the watchlist keeps the posts
                dossier.episode = ()

            name = model.groups[group]
            if risk < model.threshold or counted < model.min_posts or name in dossier.episode or ruling.silences(name):
                continue
            calibrated = model.calibrated and (not post.is_live or post.platform in model.calibrated_platforms)
            if post.is_live and not calibrated and not self._within_budget(key, risk, time):
                effects.held += 1
                continue
            alert = Alert(
                id=stable_id(post.platform or None, post.author, name, model.weights_id, post.id),
                platform=post.platform or None,
                author=post.author,
                handle=dossier.handle,
                group=name,
                risk=risk,
                posts=seen,
                model=model.id,
                calibrated=calibrated,
                created_at=moment(time),
                evidence=[exhibit.evidence() for exhibit in dossier.filed().strongest()],
            )
            dossier.episode += (name,)
            dossier.alerts += (alert,)
            raised.append(alert)
        if raised:
            mark_spans(model, [(alert.group, alert.evidence) for alert in raised])
            effects.alerts += raised

    def _within_budget(self, key: int, risk: float, time: float) -> bool:
        header = self.state.header
        per_day = share_of(header.settings.alerts_per_day, self.partition, self.partitions)
        return header.budget.admits(key, risk, time, per_day)

    def _change(self, post: Post, time: float, effects: Effects) -> None:
        """An edit changes nothing: evidence stays as it was captured."""
        effects.posts[post.platform, post.op] += 1
        key = author_key(post.platform, post.author)
        if post.op == "delete" and (dossier := self.state.dossiers.get(key)):
            effects.alerts += self.state.rulings.get(key, _NO_RULING).upheld(dossier.delete_text(post.id), time)
            self.state.dossiers.put(key, dossier)

    def _rule(self, key: int, ruling: Ruling, effects: Effects) -> None:
        before = self.state.rulings.get(key, _NO_RULING)
        self.state.rulings.put(key, None if ruling == _NO_RULING else ruling)
        if dossier := self.state.dossiers.get(key):
            for alert in dossier.alerts:
                if ruling.silences(alert.group) and not before.silences(alert.group):
                    effects.alerts.append(alert.retraction(self.state.header.clock))
                elif before.silences(alert.group) and not ruling.silences(alert.group):
                    effects.alerts += dossier.revise([alert.revised()])
            self.state.dossiers.put(key, dossier)

    def _erase(self, key: int, effects: Effects) -> None:
        state = self.state
        if (slot := state.authors.find(key)) is not None:
            state.authors.blank(slot)
        emptied = [alert.emptied() for alert in state.dossiers.get(key, Dossier()).alerts]
        effects.alerts += Ruling(allowed=True).upheld(emptied, state.header.clock)
        state.dossiers.put(key, None)
        state.header.budget.peaks.pop(key, None)
        Stage(self, effects).erase(key)
        state.needs_whole = True  # lets go of the checkpoints that hold the text
