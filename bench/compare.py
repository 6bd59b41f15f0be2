"""Time this build beside another, row by row, without the peers.

Two builds cannot share an interpreter, so each has a process. They prepare a row together, then
take turns at timing it while the other waits.
"""

import json
import os
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import segfast

from . import report
from .harness import Amount, Group, Row, Run, summary
from .runner import DONE, TIME

SLOWER = 1.1  # this build's time over the other's, above which a row is flagged
SECONDS, FEWEST_ROUNDS = 0.4, 3  # of one bout
BOUTS = 4  # the most that a row is given, while it looks slower: noise only ever adds time
COLUMNS = ("This build", "The other", "Ratio", "Spread")


class Build:
    """The process in which one build runs."""

    def __init__(self, process: "subprocess.Popen[str]") -> None:
        self._process = process
        self.info = self.receive()["build"]

    def send(self, request: Any) -> None:
        print(json.dumps(request), file=self._process.stdin, flush=True)

    def receive(self) -> dict[str, Any]:
        line = self._process.stdout.readline()
        if not line:
            sys.exit(f"--against: a build's process ended with status {self._process.wait()}")
        return json.loads(line)

    def seconds(self) -> float:
        self.send(TIME)
        reply = self.receive()
        if "seconds" not in reply:
            sys.exit(f"--against: the build in {self.info['folder']} stopped in a row: {reply}")
        return reply["seconds"]


@contextmanager
def started(run: Run, folder: Path | None) -> Iterator[Build]:
    """The build in `folder`, or this one, on this process's SIMD level."""
    env = os.environ | {"SEGFAST_SIMD": segfast.build_info()["simd"]}
    if folder:
        env["PYTHONPATH"] = os.pathsep.join(filter(None, [str(folder), env.get("PYTHONPATH")]))
    settings = [str(run.seed), "quick" if run.quick else "full", str(run.freedoom)]
    command = [sys.executable, "-m", "bench.runner", *settings]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, env=env, stdin=pipe, stdout=pipe, text=True) as process:
        try:
            build = Build(process)
            if folder and not folder.samefile(build.info["folder"]):
                sys.exit(f"--against: segfast came from {build.info['folder']}, not from {folder}")
            yield build
        finally:
            process.kill()


def take_turns(run: Run, this: Build, other: Build) -> list[Amount]:
    times: dict[Build, list[float]] = {this: [], other: []}
    order = [this, other]
    for _ in range(1 if run.quick else BOUTS):
        rounds, deadline = 0, time.perf_counter() + (0 if run.quick else SECONDS)
        while rounds < FEWEST_ROUNDS or time.perf_counter() < deadline:
            for build in order:
                times[build].append(build.seconds())
            order.reverse()  # whoever goes second finds the caches in another state
            rounds += 1
        if min(times[this]) <= SLOWER * min(times[other]):
            break
    return [summary(times[this]), summary(times[other])]


def compare_row(run: Run, name: str, row: Row, this: Build, other: Build) -> tuple[str, list[str]]:
    """Return the kind of outcome, and the row's cells after its name."""
    builds = {"this build": this, "the other": other}
    for build in builds.values():
        build.send([name, row.name])
    replies = {label: build.receive() for label, build in builds.items()}
    ready = [builds[label] for label, reply in replies.items() if "ready" in reply]
    result = take_turns(run, this, other) if len(ready) == 2 else None
    for build in ready:
        build.send(DONE)

    if result is None:
        label = next(label for label, reply in replies.items() if "ready" not in reply)
        ((cause, reason),) = replies[label].items()
        outcome = "WRONG" if label == "this build" and cause != "missing" else "skipped"
        return outcome, [*[""] * len(COLUMNS), f"{outcome}: {label}: {reason}"]
    ratio = report.ratio(result)
    cells = [*map(report.amount, result), f"{ratio:.2f}", report.spreads(result)]
    return ("SLOWER", [*cells, "SLOWER"]) if ratio > SLOWER else ("kept up", [*cells, ""])


def compare(run: Run, groups: dict[str, Group], folder: Path) -> int:
    counts: Counter[str] = Counter()
    slower = []
    with started(run, None) as this, started(run, folder) as other:
        print(report.comparison_preamble(run, this.info, other.info))
        for name, group in groups.items():
            rows = [row for row in group.rows if row.timed]
            if rows:
                print(f"\n### {group.title}\n\n{report.table_head(COLUMNS)}", flush=True)
            for row in rows:
                outcome, cells = compare_row(run, name, row, this, other)
                counts[outcome] += 1
                slower += [row.name] if outcome == "SLOWER" else []
                print(report.line([row.name, *cells]), flush=True)
    if not counts:
        sys.exit("--against: none of these rows is timed")
    print(report.totals(counts), *(f"- Over a tenth slower: {name}" for name in slower), sep="\n")
    return int(counts["WRONG"] > 0)
