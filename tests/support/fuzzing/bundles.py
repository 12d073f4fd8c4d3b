"""Forged bundles with a right checksum. An input is a bundle's fields, and the seeds of the changes to its arrays."""

import dataclasses
import hashlib
import json
import zlib
from functools import cache
from random import Random

import msgspec
import numpy as np
import safetensors.numpy

from trollwatch.connectors.post import Post
from trollwatch.models import ModelError, bundle, description, loads
from trollwatch.models.packing import pack
from trollwatch.stream.alerts import encode
from trollwatch.stream.controls import Ask, Settings
from trollwatch.stream.core import Core
from trollwatch.stream.effects import Effects
from trollwatch.stream.state import State

from ..traffic import bundled, posts_by
from .mutation import Target, mutate_json

_TEXTS = ["", "a", "a.b!" * 200, 'Слова "in quotes" 😀 https://a.example @name\n> RT @b: ' * 9]


@cache
def _parts():
    level, glossary = bundled().post_level, {name: entries[:2] for name, entries in bundled().glossary.items()}
    dictionary = dataclasses.replace(level.dictionary, table=level.dictionary.table[:256])
    level = dataclasses.replace(level, dictionary=dictionary, min_familiarity=-1e9)
    # So low that every author is flagged, and spans are sought.
    small = dataclasses.replace(bundled(), post_level=level, glossary=glossary, threshold=1e-6, watch_level=0.0)
    arrays = safetensors.numpy.load(pack(small))
    return arrays.pop("fields").tobytes(), arrays


def _mutate(data, chance):
    seeds, _, fields = data.partition(b"\n")
    if chance.random() < 0.5:
        return b"%b %d\n%b" % (seeds, chance.randrange(10**9), fields)
    return seeds + b"\n" + mutate_json(fields, chance)


def _changed(array, chance):
    if array.size and chance.random() < 0.7:
        array, odd = array.copy(), chance.choice([0, 1, -1, 5, 0x10020, 0x2FFFF, 999_999, -999_999, 3e38, np.nan])
        start = chance.choice([0, chance.randrange(min(array.size, 128)), chance.randrange(array.size)])
        with np.errstate(all="ignore"):
            array.flat[start : start + chance.choice([1, 1, 64, array.size])] = np.array(odd).astype(array.dtype)
        return array
    kind = chance.choice([np.float32, np.int32, np.uint8, np.int64, np.bool_])
    with np.errstate(all="ignore"):
        shapes = [array[:0], array[1:], array[::-1], array[..., :1], array.T, array[None], array.ravel()]
        return np.ascontiguousarray(chance.choice([*shapes, np.concatenate([array, array]), array.astype(kind)]))


def _forged(data):
    seeds, _, fields = data.partition(b"\n")
    arrays = _parts()[1].copy()
    for chance in map(Random, seeds.split()):
        name = chance.choice(sorted(arrays))
        arrays[name] = _changed(arrays[name], chance)
    body = zlib.compress(safetensors.numpy.save(arrays | {"fields": np.frombuffer(fields, np.uint8)}), 0)
    return bundle._HEADER.pack(bundle._MAGIC, bundle.VERSION, hashlib.sha256(body).digest()) + body


def _check(data):
    """Whatever loads must score, alert, be stored and describe itself."""
    try:
        model = loads(_forged(data))
    except ModelError:
        return
    assert np.isfinite(model.score(_TEXTS).features).all()
    core, effects = Core(State(Settings(model.id)), lambda _: model), Effects()
    core.take([*posts_by("a", "outrage", 6), *(Post(text[:9] + "1", "a", text) for text in _TEXTS)], 10**9, effects)
    core.control(Ask("a"), 10**9, effects)
    assert all(0 <= report.risk <= 1 for report in effects.replies[0].reports)
    msgspec.json.decode(encode(effects.alerts))
    State(Settings(model.id)).restore(core.state.checkpoint(whole=True))
    json.dumps(model.card)
    description.card_in_words(model)
    description.dictionaries_in_words(model, list(model.groups), 3)
    description.polynomials_in_words(model, list(model.groups[:1]))


TARGETS = {"bundle": Target(lambda: [b"\n" + _parts()[0]], _mutate, _check)}
