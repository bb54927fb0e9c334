#!/usr/bin/env python3
"""Times `queens count` beside clasp and Spin on the same problems, and prints a Markdown table.

Each figure is the least CPU time of several runs on one thread. Writing the model and compiling Spin's
verifier are not timed. The three counts must agree. Needs clasp, spin, cc and a release build.
"""

import argparse
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PROBLEMS = {
    "`linkedin`, N=10": ["10"],
    "`classic`, N=12": ["12", "--rule", "classic"],
    "`kings`, N=6": ["6", "--rule", "kings"],
    "`draft-12.txt`": [str(ROOT / "tests/boards/draft-12.txt")],
}
# clasp reports success as 30, or as 20 where there is no model.
SUCCESS = (0, 20, 30)


def run(command: list[str], folder: str) -> tuple[str, float]:
    """The command's output and its CPU seconds."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode not in SUCCESS:
        sys.exit(f"{' '.join(command)}: status {done.returncode}: {done.stderr or done.stdout}")
    return done.stdout, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(command: list[str], before_count: str, folder: str, runs: int) -> tuple[int, float]:
    """The count that the command prints after `before_count`, and its least time."""
    results = [run(command, folder) for _ in range(runs)]
    found = re.search(before_count + r"\s*(\d+)", results[0][0])
    if not found:
        sys.exit(f"{command[0]} printed no count")
    return int(found[1]), min(seconds for _, seconds in results)


def compare(queens: str, problem: list[str], runs: int) -> list[str]:
    """The count, then the seconds of queens, clasp and Spin."""
    with tempfile.TemporaryDirectory() as folder:
        run([queens, "export", *problem, "--to", "cnf", "--output", "model.cnf"], folder)
        run([queens, "export", *problem, "--to", "promela", "--output", "model.pml"], folder)
        run(["spin", "-o2", "-a", "model.pml"], folder)
        run(["cc", "-O2", "-DSAFETY", "-DNOREDUCE", "-o", "pan", "pan.c"], folder)
        results = [
            measure([queens, "count", *problem, "--device", "cpu", "--threads", "1"], "^", folder, runs),
            measure(["clasp", "-n", "0", "-q", "model.cnf"], r"Models\s*:", folder, runs),
            measure(["./pan", "-E", "-c0", "-n"], "errors:", folder, runs),
        ]
    counts = [count for count, _ in results]
    if len(set(counts)) != 1:
        sys.exit(f"{' '.join(problem)}: queens, clasp and Spin disagree: {counts}")
    return [f"{counts[0]:,}", *(f"{seconds:.3f} s" for _, seconds in results)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--queens", type=Path, default=ROOT / "target/release/queens", help="the binary")
    parser.add_argument("--runs", type=int, default=3, help="how often to time each command")
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs is at least 1")
    print("| problem | solutions | `queens count` | clasp | Spin |\n| --- | --: | --: | --: | --: |")
    for name, problem in PROBLEMS.items():
        try:
            cells = compare(str(options.queens.resolve()), problem, options.runs)
        except FileNotFoundError as error:
            sys.exit(f"{error.filename}: not found; see --help for what this needs")
        print("|", " | ".join([name, *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
