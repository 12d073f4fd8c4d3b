"""Finds the authors who write like a few examples, and makes a model that watches for more of them."""

from .ranking import LookAlike, rank_authors
from .watch import can_carry, watching_model

__all__ = ["LookAlike", "can_carry", "rank_authors", "watching_model"]
