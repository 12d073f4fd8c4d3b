"""Posts from the files that analysts have: tables, JSON and the platforms' own exports."""

from .options import FileOptions, Report
from .reader import FileSource, read_labelled, read_posts

__all__ = ["FileOptions", "FileSource", "Report", "read_labelled", "read_posts"]
