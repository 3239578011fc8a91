"""Run the benchmarks and print Markdown tables: `python -m benchmarks [SUITE]... [--seed N]`."""

import argparse
import compileall
import importlib
import platform
import tempfile
import warnings
from pathlib import Path

import psutil

from benchmarks.measuring import Run

SUITES = (
    "library",
    "files",
    "trees",
    "wide",
    "commands",
    "questions",
    "estimates",
    "denied",
    "panel",
    "interfaces",
    "national",
    "soak",
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(SUITES)}; default: all")
    parser.add_argument("--seed", type=int, default=0, help="another seed gives other inputs")
    options = parser.parse_args()
    warnings.simplefilter("ignore")  # the peers'
    compileall.compile_dir("fairness_core", quiet=1)  # as an installed package is
    memory = psutil.virtual_memory().total / 2**30
    print(f"{psutil.cpu_count()} cores, {memory:.0f} GB, Python {platform.python_version()}")
    for name in options.suites or SUITES:
        with tempfile.TemporaryDirectory() as folder:
            print(f"\n{name}\n", flush=True)
            importlib.import_module(f"benchmarks.{name}").run(Run(options.seed, Path(folder)))


if __name__ == "__main__":
    main()
