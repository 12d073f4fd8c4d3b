"""Compiles the kernels, or loads them from numba's cache, before any post waits for them."""

from itertools import islice

from ..connectors.broker.partitioning import partitions_of
from ..connectors.synthetic import synthetic_posts
from ..models import Model
from .campaigns.stage import Stage
from .controls import Settings
from .core import Core
from .effects import Effects
from .state import State


def compile_kernels(model: Model, campaigns: bool) -> None:
    """A first compile takes many seconds, in which a worker would miss a rebalance."""
    posts = list(islice(synthetic_posts(1), 10))
    partitions_of([post.author for post in posts], 1)
    core = Core(State(Settings(model.id, campaigns=campaigns)), lambda _: model)
    core.take(posts, 0, Effects())
    Stage(core, Effects()).finish()
    model.spans([posts[0].text], [0])
