"""Writes a random password to each named file that has none yet."""

import secrets
import sys
from pathlib import Path

for path in map(Path, sys.argv[1:]):
    if not (path.exists() and path.stat().st_size):
        path.write_text(secrets.token_urlsafe(18) + "\n")
        path.chmod(0o644)  # Grafana reads its own as another user
