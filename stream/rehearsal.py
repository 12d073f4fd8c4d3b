"""Compiles the kernels, or loads them from numba's cache, before any post waits for them."""

from itertools import islice

from ..connectors.broker.partitioning import partitions_of
from ..connectors.synthetic import synthetic_posts
from ..models import Model
from .controls import Settings
from .core import Core
from .effects import Effects
from .state import State


def compile_kernels(model: Model) -> None:
    """A first compile takes many seconds, in which a worker would miss a rebalance."""
    posts = list(islice(synthetic_posts(1), 10))
    partitions_of([post.author for post in posts], 1)
    Core(State(Settings(model.id)), lambda _: model).take(posts, 0, Effects())
    model.spans(posts[0].text, 0)
