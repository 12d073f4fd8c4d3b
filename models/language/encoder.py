"""The large multilingual sentence model. Its twelve BERT layers run in NumPy, which spares users PyTorch."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import orjson
import safetensors.numpy
from scipy.special import softmax
from sklearn.preprocessing import normalize

from ..errors import ModelError
from ..progress import Progress, quietly

HUB_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_MAX_TOKENS = 128
_TOKENS_AT_ONCE = 512


class Encoder:
    def __init__(self, source: str = HUB_MODEL, progress: Progress = quietly) -> None:
        """`source` is a hub name or a folder that holds the same model's files."""
        try:
            from huggingface_hub import hf_hub_download  # pyright: ignore[reportMissingImports]
            from tokenizers import Tokenizer, Truncation  # pyright: ignore[reportMissingImports]
        except ImportError as error:
            raise ModelError("The large model needs: pip install huggingface-hub tokenizers") from error
        try:
            config, tokenizer, weights = (
                Path(source, name) if Path(source).is_dir() else Path(hf_hub_download(source, name)) for name in _FILES
            )
            self._config = orjson.loads(config.read_bytes())
            splitter = Tokenizer.from_file(str(tokenizer))
            self._weights = safetensors.numpy.load_file(weights)
        except Exception as error:  # the hub client and the tokenizer share no narrower base
            raise ModelError(
                f"Cannot load {source}: {error}. Check the network, or give a folder with {', '.join(_FILES)}."
            ) from error
        splitter.padding, splitter.truncation = None, Truncation(max_length=_MAX_TOKENS)
        self._tokenizer = splitter.compile()
        self._progress = progress

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """One unit vector for each text."""
        tokens = [self._tokenizer.encode(text).ids for text in texts]
        lengths = np.array([len(each) for each in tokens], int)
        vectors = np.zeros((len(texts), self._config["hidden_size"]), np.float32)
        # Texts of one length need neither padding nor masks.
        for length in np.unique(lengths):
            rows = np.flatnonzero(lengths == length)
            for batch in np.array_split(rows, -(-len(rows) * length // _TOKENS_AT_ONCE)):
                vectors[batch] = normalize(self._layers(np.array([tokens[row] for row in batch])).mean(1))
            self._progress("Reading with the large model", lengths[lengths <= length].sum() / lengths.sum())
        return vectors

    def _layers(self, tokens: np.ndarray) -> np.ndarray:
        word, position, kind = (
            self._weights[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
        )
        state = self._norm(word[tokens] + position[: tokens.shape[1]] + kind[0], "embeddings")
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            attended = self._dense(self._attend(state, layer), f"{layer}.attention.output.dense")
            state = self._norm(state + attended, f"{layer}.attention.output")
            wide = _gelu(self._dense(state, f"{layer}.intermediate.dense"))
            state = self._norm(state + self._dense(wide, f"{layer}.output.dense"), f"{layer}.output")
        return state

    def _attend(self, state: np.ndarray, layer: str) -> np.ndarray:
        by_head = (*state.shape[:2], self._config["num_attention_heads"], -1)
        query, key, value = (
            self._dense(state, f"{layer}.attention.self.{name}").reshape(by_head).swapaxes(1, 2)
            for name in ("query", "key", "value")
        )
        attention = softmax(query @ key.swapaxes(2, 3) / query.shape[-1] ** 0.5, axis=-1)
        return (attention @ value).swapaxes(1, 2).reshape(state.shape)

    def _dense(self, state: np.ndarray, name: str) -> np.ndarray:
        flat = state.reshape(-1, state.shape[-1]) @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]
        return flat.reshape(*state.shape[:2], -1)

    def _norm(self, state: np.ndarray, name: str) -> np.ndarray:
        standard = (state - state.mean(-1, keepdims=True)) / np.sqrt(state.var(-1, keepdims=True) + 1e-12)
        return standard * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]


def _gelu(x: np.ndarray) -> np.ndarray:
    return 0.5 * x * (1 + np.tanh(x * (0.7978846 + 0.0356774 * x * x)))
