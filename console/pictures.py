"""Where the parts of a campaign's network and timeline are drawn."""

from collections import Counter
from datetime import datetime
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import shortest_path

from ..stream.alerts import Activity

WIDTH, HEIGHT, _MARGIN = 600, 340, 30
_MAX_NODES, _MAX_LINES = 120, 600


class Network(NamedTuple):
    places: dict[int, tuple[float, float]]  # by place in `members`, the best linked first
    lines: list[tuple[int, int, float]]  # with their width


class Bar(NamedTuple):
    left: float
    width: float
    height: float  # from 0 to 1
    start: datetime
    matches: int


def strengths(activity: Activity) -> Counter[int]:
    """Each member's matches."""
    matches = Counter(dict.fromkeys(range(len(activity.handles)), 0))
    for link in activity.links:
        matches.update({link.one: link.matches, link.other: link.matches})
    return matches


def network(activity: Activity) -> Network:
    """Accounts lie about as far apart as there are links between them."""
    from sklearn.manifold import smacof  # slow to import

    number = {member: at for at, (member, _) in enumerate(strengths(activity).most_common(_MAX_NODES))}
    if len(number) < 2:
        return Network(dict.fromkeys(number, (WIDTH / 2, HEIGHT / 2)), [])
    links = [link for link in activity.links if link.one in number and link.other in number]
    linked = np.zeros((len(number), len(number)))
    for link in links:
        linked[number[link.one], number[link.other]] = 1
    steps = shortest_path(linked, directed=False)
    steps[np.isinf(steps)] = steps[np.isfinite(steps)].max() + 1
    points = np.asarray(smacof(steps, n_init=1, random_state=0)[0])
    points -= (points.max(axis=0) + points.min(axis=0)) / 2
    room = np.array([WIDTH / 2 - 2 * _MARGIN, HEIGHT / 2 - _MARGIN])
    points = points * room / np.abs(points).max(axis=0).clip(0.5) + [WIDTH / 2, HEIGHT / 2]
    lines = [(link.one, link.other, min(1 + float(np.log10(max(link.weight, 1))), 4)) for link in links[:_MAX_LINES]]
    return Network({member: (x, y) for member, (x, y) in zip(number, points.round(1).tolist(), strict=True)}, lines)


def timeline(activity: Activity) -> list[Bar]:
    if not activity.timeline:
        return []
    first, last, top = activity.timeline[0][0], activity.timeline[-1][0], max(n for _, n in activity.timeline)
    scale = WIDTH / ((last - first).total_seconds() + activity.step_seconds)
    width = min(max(activity.step_seconds * scale, 2), 24)
    return [
        Bar(min((start - first).total_seconds() * scale, WIDTH - width), width, matches / top, start, matches)
        for start, matches in activity.timeline
    ]
