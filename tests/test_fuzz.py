"""A few seeded mutations of each parser's input. `python -m benchmarks.fuzz` is the long form."""

from random import Random

import pytest

from support.fuzzing import TARGETS

SLOW = {"xlsx", "bundle"}


@pytest.mark.parametrize("name", TARGETS)
def test_mutated_input_is_read_or_refused(name):
    target, chance = TARGETS[name], Random(name)
    examples = target.examples()
    for _ in range(20 if name in SLOW else 100):
        target.check(target.mutate(target.mutate(chance.choice(examples), chance), chance))
