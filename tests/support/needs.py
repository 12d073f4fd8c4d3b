import os

import pytest


def unavailable(reason):
    """Skips on a person's machine. In CI nothing may skip."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
