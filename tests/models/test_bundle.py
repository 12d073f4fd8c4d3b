import copy
import dataclasses
import hashlib
import struct
import zlib

import numpy as np
import pytest

from trollwatch.models import BUNDLED_MODEL, ModelError, dumps, load, loads, save
from trollwatch.models.packing import pack


@pytest.fixture(scope="module")
def small(model):
    dictionary = dataclasses.replace(model.post_level.dictionary, table=model.post_level.dictionary.table[:256])
    return dataclasses.replace(model, post_level=dataclasses.replace(model.post_level, dictionary=dictionary))


def sealed(content, version=1):
    body = zlib.compress(content, 1)
    return struct.pack("<16sI32s", b"trollwatch model", version, hashlib.sha256(body).digest()) + body


def tampered(value, path, change):
    """A copy with one field changed, past the checks that building it would make."""
    name, _, rest = path.partition(".")
    twin, old = copy.copy(value), getattr(value, name)
    object.__setattr__(twin, name, tampered(old, rest, change) if rest else change(old))
    return twin


def test_the_bundled_model_is_small_and_says_where_it_came_from(model):
    assert BUNDLED_MODEL.stat().st_size < 10_000_000 and model.width <= 16
    assert "Linvill" in model.card["credit"] and any("Ukrainian" in limit for limit in model.card["limits"])
    assert all(contest.kept.startswith("gmdh") for level in model.facts.contests.values() for contest in level)


def test_a_saved_model_comes_back_the_same(small, tmp_path):
    save(small, tmp_path / "copy.model")
    assert load(tmp_path / "copy.model").id == small.id and [path.name for path in tmp_path.iterdir()] == ["copy.model"]


def test_a_new_threshold_changes_the_id_but_not_the_weights(small, model):
    stricter = dataclasses.replace(small, threshold=0.99)
    assert stricter.id != small.id and stricter.weights_id == small.weights_id != model.weights_id


def test_damage_is_named(small):
    whole = dumps(small)
    for data, message in [
        (b"", "not a trollwatch model"),
        (b"\x80\x04" + bytes(100), "not a trollwatch model"),
        (whole[:-1], "checksum"),
        (whole[:99] + bytes([whole[99] ^ 1]) + whole[100:], "checksum"),
        (sealed(pack(small), version=2), "format 2"),
        (sealed(b"no tensors"), "damaged"),
        (sealed(pack({"groups": ["only"]})), "damaged"),
    ]:
        with pytest.raises(ModelError, match=message):
            loads(data)


@pytest.mark.parametrize(
    ("path", "change"),
    [
        ("groups", lambda groups: groups[1:]),
        ("threshold", lambda _: float("nan")),
        ("min_posts", lambda _: 0),
        ("facts", lambda _: {}),
        ("post_level.alphabet", lambda table: table[:100]),
        ("post_level.alphabet", lambda table: table | np.uint32(1 << 30)),
        ("post_level.alphabet", lambda _: "missing"),
        ("post_level.dictionary.table", lambda table: table[:100]),
        ("post_level.dictionary.table", lambda table: table.astype(np.float32)),
        ("post_level.dictionary.scales", lambda scales: np.tile(scales, 2)),
        ("post_level.dictionary.scales", lambda scales: scales * np.inf),
        ("post_level.dictionary.kinds", lambda _: 1 << 20),
        ("post_level.networks.factors", lambda factors: factors + 9_999),
        ("post_level.networks.factors", lambda factors: factors - 1),
        ("post_level.networks.ends", lambda ends: ends + 1),
        ("post_level.networks.outputs", lambda outputs: outputs + 9_999),
        ("author_level.networks.coefficients", lambda weights: weights * np.nan),
        ("author_level.networks.limits", lambda limits: limits[1:]),
        ("author_level.bar", lambda bar: bar[:, :0]),
        ("author_level.fade", lambda _: 2.0),
    ],
)
def test_a_forged_bundle_with_a_right_checksum_is_refused(small, path, change):
    assert loads(sealed(pack(small))).id == small.id
    with pytest.raises(ModelError, match="damaged"):
        loads(sealed(pack(tampered(small, path, change))))
