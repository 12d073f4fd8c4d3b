"""Word vectors of the user's choice, from a text file or a hub model."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
from safetensors import safe_open
from xopen import xopen

from ..errors import ModelError

_WORD = re.compile(r"\w+|[^\w\s]")
_FILE_ENDINGS = (".vec", ".txt", ".gz", ".bz2", ".xz", ".zst")  # so that a mistyped path is not sought on the hub
_TABLES = ("embeddings", "embedding.weight", "word_embeddings.weight", "wte.weight")


class WordVectors:
    def __init__(self, table: np.ndarray, rows_of: Callable[[str], list[int]]) -> None:
        self._table, self._rows_of = table, rows_of

    @staticmethod
    def load(source: str, texts: Iterable[str]) -> "WordVectors":
        """`source` is a fastText, word2vec or GloVe text file, of which only the words in `texts` are kept, or a
        hub model's name or folder."""
        path = Path(source)
        return _from_file(path, texts) if path.is_file() or path.suffix in _FILE_ENDINGS else _from_model(source)

    def means(self, texts: list[str]) -> np.ndarray:
        rows = map(self._rows_of, texts)
        return np.array([self._table[each].sum(axis=0, dtype=float) / max(len(each), 1) for each in rows])


def _from_file(path: Path, texts: Iterable[str]) -> WordVectors:
    wanted = {form for text in texts for word in _WORD.findall(text) for form in (word, word.lower())}
    found: dict[str, np.ndarray] = {}
    try:
        with xopen(path, encoding="utf-8") as lines:
            for number, line in enumerate(lines):
                word, _, numbers = line.partition(" ")
                is_header = number == 0 and word.isdigit() and numbers.strip().isdigit()
                if word in wanted and not is_header:
                    found[word] = np.array(numbers.split(), np.float32)
        table = np.array(list(found.values()))
    except (ValueError, EOFError) as error:
        raise ModelError(f"{path} is not a word and its numbers on each line. Use the text form (.vec).") from error
    if not table.size or not np.isfinite(table).all():
        raise ModelError(f"{path} has no usable vectors for these texts' words. Pick vectors of their language.")
    rows = {word: row for row, word in enumerate(found)}

    def rows_of(text: str) -> list[int]:
        return [row for word in _WORD.findall(text) if (row := rows.get(word, rows.get(word.lower()))) is not None]

    return WordVectors(table, rows_of)


def _from_model(source: str) -> WordVectors:
    try:
        from huggingface_hub import hf_hub_download  # pyright: ignore[reportMissingImports]
        from tokenizers import Tokenizer  # pyright: ignore[reportMissingImports]
    except ImportError as error:
        raise ModelError(
            f"{source} is no file, and a hub model needs: pip install huggingface-hub tokenizers"
        ) from error
    try:
        tokenizer, weights = (
            str(Path(source, name)) if Path(source).is_dir() else hf_hub_download(source, name)
            for name in ("tokenizer.json", "model.safetensors")
        )
        splitter = Tokenizer.from_file(tokenizer)
        with safe_open(weights, "numpy") as tensors:
            names = [name for name in tensors.keys() if name.endswith(_TABLES)]  # noqa: SIM118 (it is no dict)
            table = tensors.get_tensor(names[0])
    except Exception as error:  # the hub client and the tokenizer share no narrower base
        raise ModelError(
            f"Cannot read word vectors from {source}: {error}. Give a .vec file, or the name or folder of a model"
            " that has tokenizer.json and model.safetensors."
        ) from error
    splitter.padding = splitter.truncation = None
    compiled = splitter.compile()
    return WordVectors(table, lambda text: compiled.encode(text, add_special_tokens=False).ids)
