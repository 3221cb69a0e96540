#!/usr/bin/env python3
"""Times a six-blob transaction from Rust, Python and Go, and prints a table. It needs `go` on the path.

The three take turns, and each figure is the best call of all rounds. All of them run code from one release build.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

BINDINGS = Path(__file__).resolve().parent
BUILD = "cargo build --release -p pointgate-c -p pointgate-python -p pointgate-bindings --lib --examples"
ROUNDS = 7
CALLS = 20

PYTHON_SIDE = """
import pathlib, sys, timeit, pointgate
transactions = [pathlib.Path(sys.argv[1]).read_bytes()]
pointgate.set_threads(int(sys.argv[2]))
verify = lambda: pointgate.verify_blob_transactions(transactions) or sys.exit("the transaction was refused")
print(min(timeit.repeat(verify, number=1, repeat=int(sys.argv[3]))))
"""


def prepare(built: Path, scratch: Path) -> dict[str, list[str | Path]]:
    """Returns the command of each side, to be run in `scratch`."""
    subprocess.run([built / "examples/samples", scratch / "samples"], check=True)
    shutil.copytree(BINDINGS / "python/pointgate", scratch / "pointgate")
    shutil.copy(built / "lib_native.so", scratch / "pointgate/_native.abi3.so")
    go_build = ["go", "build", "-o", str(scratch / "timing"), "./internal/timing"]
    cgo = {"CC": "gcc", **os.environ, "CGO_ENABLED": "1", "CGO_LDFLAGS": f"-L{built}"}
    subprocess.run(go_build, cwd=BINDINGS / "go", env=cgo, check=True)
    return {
        "Rust": [built / "examples/timing"],
        "Python": [sys.executable, "-c", PYTHON_SIDE],
        "Go": [scratch / "timing"],
    }


def measure(sides: dict[str, list[str | Path]], threads: int, scratch: Path) -> dict[str, float]:
    times: dict[str, list[float]] = {name: [] for name in sides}
    for _ in range(ROUNDS):
        for name, command in sides.items():
            output = subprocess.check_output([*command, "samples/transaction", str(threads), str(CALLS)], cwd=scratch)
            times[name].append(float(output))
    return {name: min(seconds) for name, seconds in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--built", type=Path, help=f"build nothing: this folder has the results of `{BUILD}`")
    built = parser.parse_args().built
    if built is None:
        subprocess.run(BUILD.split(), cwd=BINDINGS, check=True)
        built = BINDINGS.parent / "target/release"
    with tempfile.TemporaryDirectory() as folder:
        sides = prepare(built.resolve(), Path(folder))
        print("| Threads | Rust, ms | Python | Go |\n| --- | --- | --- | --- |")
        for threads in sorted({1, os.cpu_count() or 1}):
            rust, *others = measure(sides, threads, Path(folder)).values()
            cells = [f"{1e3 * seconds:.2f} (**{seconds / rust:.2f}** of Rust's)" for seconds in others]
            print(f"| {threads} | {1e3 * rust:.2f} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
