"""Posts from the files that analysts have: tables, JSON and the platforms' own exports.

bytes (`content`, `text`) → a reader for the format (`formats`) → columns of text (`layouts`) → posts (`assembler`)
"""

from .options import FileOptions, Report
from .reader import read_labelled, read_posts
from .source import FileSource

__all__ = ["FileOptions", "FileSource", "Report", "read_labelled", "read_posts"]
