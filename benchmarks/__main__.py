"""`make bench`, or `python -m benchmarks [PART ...]`. Every figure is a ratio within one run."""

import os
import platform
import sys
import time
from importlib import import_module, metadata

PARTS = (
    "peers",
    "command",
    "tuning",
    "guessing",
    "moves",
    "texts",
    "exports",
    "browser",
    "edits",
    "versions",
    "keeping",
    "scaling",
    "shapes",
    "visitors",
    "streaming",
    "drift",
)


def main(parts: list[str]) -> int:
    if unknown := set(parts) - set(PARTS):
        sys.exit(f"Unknown: {', '.join(unknown)}. The parts are {', '.join(PARTS)}.")
    versions = (f"{name} {metadata.version(name)}" for name in ("numpy", "pandas", "scikit-learn"))
    print(
        f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}", end=""
    )
    print("", *versions, sep=", ")
    missed = 0
    for part in parts or PARTS:
        print(f"\n{part}")
        start = time.perf_counter()
        for ratio in import_module(f"benchmarks.{part}").run():
            print(f"  {ratio}", flush=True)
            missed += not ratio.met
        print(f"  This part took {time.perf_counter() - start:.0f} s.")
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
