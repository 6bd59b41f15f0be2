"""One build's side of a comparison: a process that prepares a row, and times it when asked.

It reads a line of JSON for each request and writes one for each reply. A request is [group, row
name], TIME or DONE. A reply is a dict with one key: "build", "ready", "seconds", or why a row
cannot be timed: "missing", "wrong" or "failed".
"""

import json
import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import segfast

from .groups import GROUPS
from .harness import Missing, Run, WrongAnswer, reporting_missing_peers

TIME, DONE = "time", "done"


def reply(**message: Any) -> None:
    print(json.dumps(message), file=sys.__stdout__, flush=True)


def serve(threads: int, stopwatch: Callable[[], float]) -> None:
    # Both builds are timed on the same cores, since a shared machine's cores drift apart.
    cores = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
    if cores:
        os.sched_setaffinity(0, cores[-threads:])
    try:
        stopwatch()  # a build that cannot make the call must fail before it says that it is ready
        reply(ready=True)
        while json.loads(sys.stdin.readline()) == TIME:
            reply(seconds=stopwatch())
    finally:
        if cores:
            os.sched_setaffinity(0, cores)


def main(seed: str, quick: str, freedoom: str) -> None:
    sys.stdout = sys.stderr  # so that nothing printed is taken for a reply
    reply(build=segfast.build_info() | {"folder": str(Path(segfast.__file__).parents[1])})
    for line in sys.stdin:
        group, name = json.loads(line)
        row = next(row for row in GROUPS[group].rows if row.name == name)
        run = Run(int(seed), quick == "quick", Path(freedoom), referee=partial(serve, row.threads))
        try:
            with reporting_missing_peers():
                row.measure(run)
        except Missing as reason:
            reply(missing=str(reason))
        except WrongAnswer as reason:
            reply(wrong=str(reason))
        except Exception as error:  # an older build may lack what the row calls
            reply(failed=f"{type(error).__name__}: {error}")


if __name__ == "__main__":
    main(*sys.argv[1:])
