"""The core: posts and control records in, new state and effects out. It knows neither Kafka nor the clock.

The state after a log is the same however that log is cut into batches, which is what makes a replay safe.
"""

from collections.abc import Callable
from itertools import compress
from typing import assert_never

import numpy as np
from numpy.typing import NDArray

from ..connectors.post import Post
from ..models import Model
from .alerts import Alert, moment, stable_id
from .authors import DUPLICATE, Looks, author_key
from .budget import Budget, share_of
from .campaigns.stage import Stage
from .controls import Ask, Configure, Control, Erase, Rule, Ruling, Tick
from .dossier import Dossier, mark_spans
from .effects import Effects
from .reports import Reply, report_on
from .resends import first_sightings
from .state import State

MAX_PLATFORMS = 256  # that a lookup without a platform tries
_NO_RULING = Ruling()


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
        self._note_origins(posts, times)
        changes = [at for at, post in enumerate(posts) if post.op != "create"]
        created = np.delete(np.arange(len(posts)), changes)
        counted, model = [posts[at] for at in created] if changes else posts, self.model
        _, outcomes, looks = self.state.authors.count(counted, model, self.state.day)
        effects.note(counted, outcomes, looks.scores)
        events = self._notable(looks, created)
        # A deletion must meet the dossier as it stood at that point of the log.
        events += [(at, None) for at in changes]
        stamps, marked = times.tolist(), len(effects.alerts)
        for at, look in sorted(events) if changes else events:
            if look:
                self._follow(posts[at], stamps[at], model, effects, *look)
            else:
                _mark(model, effects.alerts[marked:])
                self._change(posts[at], stamps[at], effects)
                marked = len(effects.alerts)
        _mark(model, effects.alerts[marked:])
        new = np.delete(np.arange(len(posts)), created[outcomes == DUPLICATE])
        Stage(self, effects).see(posts if len(new) == len(posts) else [posts[at] for at in new], times[new])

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

    def _note_origins(self, posts: list[Post], times: NDArray[np.float64]) -> None:
        header = self.state.header
        for platform in dict.fromkeys([post.platform or "" for post in posts]):
            if platform not in header.platforms and len(header.platforms) < MAX_PLATFORMS:
                header.platforms.append(platform)
        if header.budget.since is None and any(post.is_live for post in {post.feed: post for post in posts}.values()):
            header.budget.since = next(float(times[at]) for at, post in enumerate(posts) if post.is_live)

    def _notable(self, looks: Looks, places: NDArray[np.int64]) -> list[tuple[int, tuple | None]]:
        """The few looks that may touch a dossier, each with its post's place in the batch."""
        state, model = self.state, self.model
        keys = state.authors.rows["key"][looks.slot]
        risen = set(keys[looks.risk >= model.watch_level].tolist())
        dossiers, rulings = state.dossiers, state.rulings
        chosen = [at for at, key in enumerate(keys.tolist()) if key in risen or key in dossiers or key in rulings]
        group = looks.group[chosen]
        columns = keys[chosen], looks.posts[chosen], looks.counted[chosen], looks.risk[chosen], group
        details = zip(*(column.tolist() for column in (*columns, looks.scores[chosen, group])), strict=True)
        return list(zip(places[looks.post[chosen]].tolist(), details, strict=True))

    def _follow(
        self,
        post: Post,
        time: float,
        model: Model,
        effects: Effects,
        key: int,
        posts: int,
        counted: int,
        risk: float,
        group: int,
        score: float,
    ) -> None:
        dossiers, ruling = self.state.dossiers, self.state.rulings.get(key, _NO_RULING)
        dossier, suspect = dossiers.get(key), risk >= model.watch_level and not ruling.allowed
        if dossier and dossier.history and (counted == 1 or not (suspect or ruling.watched)):
            dossier.end_episode()
            dossiers.put(key, None if dossier.is_empty() else dossier)
        if not (suspect or ruling.watched):
            return
        dossier = dossier or Dossier(post.platform or "")
        dossier.add(post, time, score, risk)
        dossiers.put(key, dossier)

        name = model.groups[group]
        if risk < model.threshold or counted < model.min_posts or name in dossier.episode or ruling.silences(name):
            return
        calibrated = model.calibrated and (not post.is_live or post.platform in model.calibrated_platforms)
        if post.is_live and not calibrated and not self._within_budget(key, risk, time):
            effects.held += 1
            return
        alert = Alert(
            id=stable_id(post.platform or None, post.author, name, model.weights_id, post.id),
            platform=post.platform or None,
            author=post.author,
            handle=dossier.handle,
            group=name,
            risk=risk,
            posts=posts,
            model=model.id,
            calibrated=calibrated,
            created_at=moment(time),
            evidence=[exhibit.evidence() for exhibit in dossier.strongest()],
        )
        dossier.episode.append(name)
        dossier.alerts.append(alert)
        effects.alerts.append(alert)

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
            for at, alert in enumerate(dossier.alerts):
                if ruling.silences(alert.group) and not before.silences(alert.group):
                    effects.alerts.append(alert.retraction(self.state.header.clock))
                elif before.silences(alert.group) and not ruling.silences(alert.group):
                    dossier.alerts[at] = alert.revised()
                    effects.alerts.append(dossier.alerts[at])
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


def _mark(model: Model, alerts: list[Alert]) -> None:
    mark_spans(model, [(alert.group, alert.evidence) for alert in alerts])
