"""Fuzzes each parser, guided by coverage: python -m benchmarks.fuzz --seconds N [TARGET...]

Needs `pip install atheris`. An input that shows a fault is kept in --out, and the exit status is then 1.
"""

import argparse
import inspect
import os
import subprocess
import sys
import traceback
from pathlib import Path
from random import Random

import atheris

_LIMITS = ["-timeout=20", "-rss_limit_mb=2000", "-max_len=65536"]


def fuzz(name: str, seconds: int, out: Path) -> None:
    from tests.support.fuzzing import TARGETS

    target, places = TARGETS[name], set()
    examples = target.examples()
    for example in examples:
        target.check(example)  # compiles the kernels, which must not count as a hang
    _add_probes()

    def mutate(data: bytes, room: int, seed: int) -> bytes:
        chance = Random(seed)
        data = data if data.strip() and chance.random() < 0.7 else chance.choice(examples)
        for _ in range(chance.choice([1, 1, 2, 3])):
            data = target.mutate(data, chance)
        return data if len(data) <= room else examples[0]

    @atheris.instrument_func
    def check(data: bytes) -> None:
        try:
            target.check(data)
        except Exception as error:
            place = tuple((frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__))
            if place not in places:
                places.add(place)
                (out / f"{name}.{len(places)}").write_bytes(data)
                (out / f"{name}.{len(places)}.txt").write_text(traceback.format_exc(), errors="replace")

    flags = [f"-max_total_time={seconds}", f"-artifact_prefix={out / name}.", "-mutate_depth=1", *_LIMITS]
    atheris.Setup([name, *flags], check, custom_mutator=mutate)
    atheris.Fuzz()


def _add_probes() -> None:
    """To plain functions only: an import hook would reach the compiled kernels too, and break them."""
    for name, module in list(sys.modules.items()):
        if name.startswith("trollwatch."):
            own = [each for each in vars(module).values() if getattr(each, "__module__", None) == name]
            methods = [method for each in own if isinstance(each, type) for method in vars(each).values()]
            for function in (*own, *methods):
                if inspect.isfunction(function):
                    atheris.instrument_func(function)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET")
    parser.add_argument("--seconds", type=int, default=60, help="for each target")
    parser.add_argument("--out", type=Path, default=Path("build/fuzz"))
    parser.add_argument("--here", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.here:
        fuzz(options.targets[0], options.seconds, options.out)

    from tests.support.fuzzing import TARGETS

    if unknown := set(options.targets) - set(TARGETS):
        parser.error(f"there is no target {unknown.pop()}. Choose from {', '.join(TARGETS)}")
    options.out.mkdir(parents=True, exist_ok=True)
    # A kernel that reads past an array then raises. Such kernels need a cache of their own.
    checked = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(options.out.absolute() / "kernels")}
    failed = False
    for name in options.targets or TARGETS:
        for old in options.out.glob(f"{name}.*"):
            old.unlink()
        # libFuzzer ends its process, so each target gets one.
        command = [sys.executable, "-m", "benchmarks.fuzz", name, "--here", f"--seconds={options.seconds}"]
        done = subprocess.run([*command, f"--out={options.out}"], env=os.environ | checked, capture_output=True)
        log, faults = done.stderr.decode(errors="replace").splitlines(), list(options.out.glob(f"{name}.*.txt"))
        print(f"{name}: {len(faults)} faults.", *log[-30 if done.returncode else -1 :], flush=True)
        failed |= bool(faults or done.returncode)
    sys.exit(failed)


if __name__ == "__main__":
    main()
