"""Safety on first contact: a model that was not calibrated on a live platform warms up, then alerts sparingly."""

import math

import msgspec

DAY = 86_400
WARM_UP_SECONDS = 600


class Budget(msgspec.Struct):
    """Spends a day's alerts on that day's highest risks. All times are log time."""

    since: float | None = None  # the first live post on a platform that the model was not calibrated on
    peaks: dict[int, tuple[float, float]] = {}  # the leading authors' risk, and when it was reached
    spent: list[float] = []

    def admits(self, key: int, risk: float, time: float, per_day: int) -> bool:
        peaks = {other: peak for other, peak in self.peaks.items() if peak[1] > time - DAY}
        peaks[key] = max(peaks.get(key, (risk, time)), (risk, time))
        self.peaks = dict(sorted(peaks.items(), key=lambda item: item[1], reverse=True)[:per_day])
        self.spent = [then for then in self.spent if then > time - DAY]

        elapsed = 0.0 if self.since is None else time - self.since
        allowance = math.ceil(per_day * min(elapsed / DAY, 1))
        ahead = sum(peak[0] > risk for other, peak in self.peaks.items() if other != key)
        if elapsed < WARM_UP_SECONDS or ahead >= allowance or len(self.spent) >= allowance:
            return False
        self.spent.append(time)
        return True


def share_of(per_day: int, partition: int, partitions: int) -> int:
    """Each partition decides alone, so it gets its own part of the budget, and at least one alert."""
    return max(1, per_day // partitions + (partition < per_day % partitions))
