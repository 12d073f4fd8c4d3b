"""Names the author of a text among candidates, or says that it is none of them."""

from .naming import METHODS, Attribution, attribute
from .word_vectors import WordVectors

__all__ = ["METHODS", "Attribution", "WordVectors", "attribute"]
