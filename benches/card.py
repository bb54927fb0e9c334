#!/usr/bin/env python3
"""Does everything worth doing on a graphics card within ten minutes, and prints a report in Markdown.

It checks counts against the published ones, runs the GPU tests, times each kernel on ever larger boards,
and forecasts the record sizes. It ends with status 1 if anything failed. Building is not part of the time.
"""

import argparse
import json
import os
import platform
import re
import shlex
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
# OEIS A000170.
CLASSIC = {
    12: 14200,
    13: 73712,
    14: 365596,
    15: 2279184,
    16: 14772512,
    17: 95815104,
    18: 666090624,
    19: 4968057848,
    20: 39029188884,
    21: 314666222712,
    22: 2691008701644,
    23: 24233937684440,
    24: 227514171973736,
    25: 2207893435808352,
    26: 22317699616364044,
}
KERNELS = {
    "`backtrack`": "--method backtrack",
    "`split`, `walk`": "--kernel walk",
    "`split`, `bulk`": "--kernel bulk",
}
# A problem for each shader. The other rules' counts are from OEIS A002464, A051906 and A051223.
PROBLEMS = {
    **{f"{size} --rule classic {option}": CLASSIC[size] for option in KERNELS.values() for size in (13, 14)},
    "18 --rule linkedin --method backtrack": 860568917787402,
    "13 --rule toroidal": 4524,
    "14 --rule super": 5180,
    "tests/boards/draft-12.txt": 35310,
}
RECORD_SIZES = range(27, 31)
# A size takes about this many times as long as the one before.
GROWTH = 8
SOFTWARE_WARNING = (
    "**This is a software adapter. It runs the shaders on the CPU, and its times say nothing of a GPU.**"
)

Json = dict[str, Any]


class Failure(Exception):
    pass


@dataclass
class Examiner:
    program: Path
    device: str
    tests: Path | None = None
    has_failed: bool = False

    def queens(self, line: str, seconds: float | None = None) -> Json | None:
        """What the command prints, or None if it takes longer than `seconds`."""
        print(f"queens {line}", file=sys.stderr)
        command = [str(self.program), *line.split(), "--device", self.device, "--json", "--quiet"]
        try:
            done = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", timeout=seconds)
        except subprocess.TimeoutExpired:
            return None
        if done.returncode != 0:
            raise Failure(f"`queens {line}` ended with status {done.returncode}: {done.stderr.strip()}")
        result: Json = json.loads(done.stdout)
        return result

    def count(self, problem: str, published: int, seconds: float | None = None) -> Json | None:
        result = self.queens(f"count {problem}", seconds)
        if result and result["count"] != str(published):
            raise Failure(f"`queens count {problem}` gave {result['count']}, not {published}")
        return result

    def cell(self, work: Callable[..., str], *arguments: object) -> str:
        """A failure fills its own cell, so that it costs none of the other results."""
        try:
            return work(*arguments)
        except Failure as failure:
            self.has_failed = True
            return "**FAILED**: " + " ".join(str(failure).replace("|", "/").split())


def check_counts(examiner: Examiner, _seconds: float) -> str:
    def check(problem: str, published: int) -> str:
        examiner.count(problem, published)
        return f"{published:,}"

    rows = [[f"`{problem}`", examiner.cell(check, problem, count)] for problem, count in PROBLEMS.items()]
    return table(["`queens count`", "count, the same as the known one"], rows)


def run_tests(examiner: Examiner, seconds: float) -> str:
    def run() -> str:
        environment = os.environ | {"QUEENS_TEST_DEVICE": examiner.device}
        # The tests of broken shaders never use a card.
        command = [str(examiner.tests), "engine::gpu", "--skip", "mutants"]
        print(shlex.join(command), file=sys.stderr)
        try:
            done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, timeout=seconds)
        except subprocess.TimeoutExpired as expired:
            passed = (expired.stdout or b"").count(b"... ok")
            raise Failure(
                f"the tests were cut off after {duration(seconds)}, when {passed} had passed"
            ) from None
        output = done.stdout.decode(errors="replace")
        summary = re.search(r"[1-9]\d* passed; 0 failed", output)
        if done.returncode != 0 or not summary:
            print(output, done.stderr.decode(errors="replace"), file=sys.stderr)
            raise Failure("the tests' output is on standard error")
        return summary[0]

    return f"The GPU tests: {examiner.cell(run)}."


def time_kernels(examiner: Examiner, seconds: float) -> str:
    """The kernels climb the sizes together, so that they have as many as possible in common."""
    deadline = time.monotonic() + seconds
    engine_seconds = dict.fromkeys(KERNELS, 0.0)
    rows = []

    def measure(kernel: str, size: int) -> str:
        share = (deadline - time.monotonic()) / len(engine_seconds)
        # A kernel that is left out, cut off or wrong does not come back.
        if engine_seconds.pop(kernel) * GROWTH > share:
            return ""
        result = examiner.count(f"{size} --rule classic {KERNELS[kernel]}", CLASSIC[size], 1.5 * share)
        if not result:
            return ""
        engine_seconds[kernel] = result["engine_seconds"]
        work = "placements" if result.get("placements") else "nodes"
        rate = int(result[work]) / engine_seconds[kernel] / 1e9
        return f"{duration(engine_seconds[kernel])}, {rate:.3g} G {work}/s"

    for size in list(CLASSIC)[2:]:
        cells = [
            examiner.cell(measure, kernel, size) if kernel in engine_seconds else "" for kernel in KERNELS
        ]
        if any(cells):
            rows.append([str(size), *cells])
    note = "Measured: the engine time of one `queens count N --rule classic`. Each count was checked."
    return f"{note}\n\n{table(['N', *KERNELS], rows)}"


def forecast_records(examiner: Examiner, seconds: float) -> str:
    deadline = time.monotonic() + seconds

    def forecast(size: int, option: str) -> str:
        result = examiner.queens(
            f"estimate {size} --rule classic {option}", max(0, deadline - time.monotonic())
        )
        if not result:
            return "no time was left"
        shortest, longest = map(duration, result["seconds_range"])
        return f"{duration(result['seconds'])} ({shortest} to {longest})"

    kernels = {name: option for name, option in KERNELS.items() if "--kernel" in option}
    rows = [
        [str(size), *(examiner.cell(forecast, size, it) for it in kernels.values())] for size in RECORD_SIZES
    ]
    return f"Forecast by `queens estimate N --rule classic`, and not run.\n\n{table(['N', *kernels], rows)}"


# Each step with its weight in sharing the time that is left. The kernels use all they get, so come last.
STEPS: dict[str, tuple[Callable[[Examiner, float], str], int]] = {
    "counts": (check_counts, 0),
    "tests": (run_tests, 2),
    "forecasts": (forecast_records, 1),
    "kernels": (time_kernels, 2),
}


def duration(seconds: float) -> str:
    units = [(3600, "h"), (60, "min"), (1, "s"), (0.001, "ms")]
    length, unit = next((each for each in units if seconds >= each[0]), units[-1])
    number = seconds / length
    return f"{number:,.0f} {unit}" if number >= 100 else f"{number:.3g} {unit}"


def table(headings: list[str], rows: list[list[str]]) -> str:
    rule = ["---"] + ["--:"] * (len(headings) - 1)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [headings, rule, *rows])


def build(*arguments: str) -> Path:
    """Runs cargo, and returns the program that it made."""
    command = ["cargo", *arguments, "--release", "--locked", "--message-format=json-render-diagnostics"]
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, encoding="utf-8", check=True)
    return next(
        Path(made) for line in done.stdout.splitlines() if (made := json.loads(line).get("executable"))
    )


def heading(examiner: Examiner) -> str:
    """Names the device that the program really counts on."""
    result = examiner.count("12 --rule classic --method backtrack", CLASSIC[12])
    assert result
    device = result["device"]
    if device["kind"] == "cpu":
        raise Failure(f"--device {examiner.device} is the CPU, and this is for adapters")
    facts = [
        f"driver: {device['driver']} ({device['backend']})",
        f"system: {platform.system()} {platform.machine()}, {os.cpu_count()} CPUs",
        f"date: {time.strftime('%Y-%m-%d')}",
        f"command: `{shlex.join(['benches/card.py', *sys.argv[1:]])}`",
    ]
    warning = f"{SOFTWARE_WARNING}\n\n" if device["kind"] == "software" else ""
    return f"## {device['name']}\n\n{warning}" + "\n".join(f"- {fact}" for fact in facts)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--device", default="hardware", help="hardware, software, or part of a name or address"
    )
    parser.add_argument("--seconds", type=float, default=540, help="the time for it all (default: 540)")
    parser.add_argument("--only", nargs="+", choices=STEPS, default=list(STEPS), help="the steps to take")
    parser.add_argument("--program", type=Path, help="queens, already built")
    parser.add_argument("--tests", type=Path, help="the program that `cargo test --lib --no-run` built")
    arguments = parser.parse_args()
    steps = [STEPS[name] for name in STEPS if name in arguments.only]
    try:
        examiner = Examiner((arguments.program or build("build", "--bin=queens")).resolve(), arguments.device)
        # A machine with no such card hears so before the second build.
        print(heading(examiner), flush=True)
        if "tests" in arguments.only:
            examiner.tests = (arguments.tests or build("test", "--lib", "--no-run")).resolve()
        deadline = time.monotonic() + arguments.seconds
        for place, (step, weight) in enumerate(steps):
            share = weight / max(1, sum(later for _, later in steps[place:]))
            print(f"\n{step(examiner, max(0, deadline - time.monotonic()) * share)}", flush=True)
    except (Failure, OSError, subprocess.CalledProcessError) as failure:
        print(f"error: {failure}", file=sys.stderr)
        return 1
    return int(examiner.has_failed)


if __name__ == "__main__":
    sys.exit(main())
