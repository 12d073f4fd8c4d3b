"""Small random changes that keep most of an input's structure, so that the checks behind its syntax are reached."""

import json
import re
from collections.abc import Callable
from random import Random
from typing import NamedTuple

NUMBERS = [0, 1, -1, 2, 255, 2**16, 2**31, 2**32 - 1, 2**53 + 1, 2**63 - 1, 2**63, 2**64 - 1, -(2**63), 10**30]
REALS = [0.0, 0.5, -0.5, 1e-320, 1e30, 1e308]
TEXTS = [
    *(
        "",
        " ",
        "\0",
        "\n",
        "\r",
        "\ud800",
        "😀",
        "е\u0308",
        "²",
        "٣",
        "\u2028",
        "x" * 2_049,
        "9" * 4_400,
        "NaN",
        "1e999",
    ),
    *("9.06E+17", "0.0e+999", "0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-14:00", "2024-01-31T18:30:00"),
    *("01/02/2024", "31.02.24 25:61", "1 Jan 2024 1:00 +9999", "delete", "edit", "<a href=http://[>", "&#xD800;"),
]
ODD = [None, True, [], [None], [[]], {}, {"id": 1}, {"": {}}, *NUMBERS, *REALS, *TEXTS]
_MARKS = [*(bytes([mark]) for mark in b"\"',;\t|<>&[]{}\\\xff\xc3"), b"\xef\xbb\xbf", b"\r\n", b"]]>", b"<!--"]
_TOKEN = re.compile(rb"[\w\x80-\xff]+|.", re.DOTALL)


class Target(NamedTuple):
    examples: Callable[[], list[bytes]]
    mutate: Callable[[bytes, Random], bytes]
    check: Callable[[bytes], None]  # raises only on a fault


def changed(node, chance):
    """A copy in which one value, at any depth, is replaced, removed, repeated or moved."""
    if isinstance(node, dict | list) and node and chance.random() < 0.92:
        places = list(node) if isinstance(node, dict) else range(len(node))
        node, at, roll = node.copy(), chance.choice(places), chance.random()
        if roll < 0.08:
            del node[at]
        elif roll < 0.14:
            node[at] = node[chance.choice(places)]
        elif roll < 0.2 and isinstance(node, list):
            node.append(node[at])
        elif roll < 0.2:
            node[chance.choice([*NUMBERS, *TEXTS]) if isinstance(at, int) else chance.choice(TEXTS)] = node[at]
        else:
            node[at] = changed(node[at], chance)
        return node
    if chance.random() < 0.3:
        return chance.choice(ODD)
    if isinstance(node, bytes) and node:
        at, size = chance.randrange(len(node)), chance.choice([1, 2, 4, 8])
        return (node[:at] + chance.choice([b"\0", b"\xff", chance.randbytes(1)]) * size + node[at + size :])[
            : len(node)
        ]
    if isinstance(node, str) and chance.random() < 0.5:
        return mutate_text(node.encode(errors="replace"), chance).decode(errors="replace")
    return chance.choice({int: NUMBERS, float: REALS, str: TEXTS, bool: [True, False]}.get(type(node), ODD))


def mutate_text(data, chance):
    tokens = _TOKEN.findall(data) or [b""]
    at, other = chance.randrange(len(tokens)), chance.randrange(len(tokens))
    odd = str(chance.choice([*NUMBERS, *TEXTS])).encode(errors="surrogatepass")
    piece = chance.choice([odd, chance.choice(_MARKS), b"".join(tokens[other : other + chance.randrange(9)]), b""])
    tokens[at : at + chance.choice([0, 1, 1, 4])] = [piece]
    return b"".join(tokens)


def mutate_json(data, chance):
    """For one document or for JSON Lines."""
    lines = data.split(b"\n")
    at = chance.randrange(len(lines))
    try:
        lines[at] = json.dumps(changed(json.loads(lines[at]), chance)).encode()
    except (ValueError, RecursionError):
        return mutate_text(data, chance)
    return b"\n".join(lines) if chance.random() < 0.9 else mutate_text(data, chance)


def as_json(*values):
    return [json.dumps(value).encode() for value in values]
