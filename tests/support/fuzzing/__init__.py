"""What is fuzzed: briefly by tests/test_fuzz.py, and at length by benchmarks/fuzz.py."""

from . import bundles, files, log, platforms

TARGETS = log.TARGETS | platforms.TARGETS | files.TARGETS | bundles.TARGETS
