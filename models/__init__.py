"""Text to numbers to scores. Importing this loads only what scoring needs; training is in `models.training`."""

from .bundle import BUNDLED_MODEL, dumps, load, loads, save
from .errors import ModelError
from .model import ORDINARY, Model
from .normalise import ABSTENTIONS
from .post_level import PostScores

__all__ = [
    "ABSTENTIONS",
    "BUNDLED_MODEL",
    "ORDINARY",
    "Model",
    "ModelError",
    "PostScores",
    "dumps",
    "load",
    "loads",
    "save",
]
