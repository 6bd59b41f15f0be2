"""What a row is, and how it is timed.

A row's function prepares its data, checks the answers and only then times them. It imports its
peer itself, so that a missing peer costs that row and no other. When two builds are compared
(`run.alone`), it does not touch its peer, and only the first contender is timed.
"""

import gc
import statistics
import time
import timeit
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

PEERS = (
    "numba",
    "shapely",
    "ezdxf",
    "embreex",
    "pymunk",
    "pyvispoly",
    "pygame",
    "bpy",
    "fcpw",
    "clipper2",
    "triangle",
    "jupedsim",
    "libigl",
    "igl",  # the name under which it is imported
)


class Missing(Exception):
    """Something that the row needs is not on this machine."""


class WrongAnswer(Exception):
    """A check failed, so the row has no time worth reporting."""


@dataclass(frozen=True)
class Run:
    """The settings that all rows share."""

    seed: int
    quick: bool
    freedoom: Path
    untimed: bool = False  # each contender runs once, and no time is reported
    referee: Callable[[Callable[[], float]], None] | None = None  # is handed our stopwatch

    @property
    def alone(self) -> bool:
        """Whether the rival is another build, in another process, in place of the peer."""
        return self.referee is not None

    def rng(self, stream: int = 0) -> np.random.Generator:
        """Start afresh, so that a row's data does not depend on which rows ran before it."""
        return np.random.default_rng([self.seed, stream])

    def size(self, full: int) -> int:
        return max(full // 100, 3) if self.quick else full


@dataclass(frozen=True)
class Amount:
    value: float
    unit: str = "s"  # or "B"
    spread: float | None = None  # how far the median round lay above the best, as a share of it


@dataclass(frozen=True)
class Target:
    text: str
    limit: float  # the most that ours may be, over the peer's if the row has one


def within(factor: float) -> Target:
    return Target(f"at most {factor:g}×", factor)


def faster(factor: float) -> Target:
    return Target(f"{factor:g}× faster", 1 / factor)


@dataclass(frozen=True)
class Tally:
    """The result of a row that counts answers, in its group's own columns."""

    cells: Sequence[str]
    correct: bool | None  # None where nothing is expected, as of a peer


Result = Sequence[Amount] | Tally  # amounts: ours, then the peer's if there is one


@dataclass(frozen=True)
class Row:
    name: str
    measure: Callable[[Run], Result]
    peer: str = ""
    target: Target | None = None
    headline: str = ""  # the row's label in the chart, which draws only rows that have one
    timed: bool = True  # only such rows are compared between builds
    threads: int = 1  # that our side uses


@dataclass(frozen=True)
class Group:
    title: str
    note: str
    rows: Sequence[Row]
    columns: Sequence[str] = ("segfast", "Peer", "Peer's", "Ratio", "Spread", "Target")


@contextmanager
def reporting_missing_peers() -> Iterator[None]:
    """Turn a peer's failed import into Missing. Any other failed import is a fault."""
    try:
        yield
    except ModuleNotFoundError as error:
        if error.name in PEERS:
            raise Missing(f"{error.name} is not installed") from error
        raise


def require(holds: Any, claim: str) -> None:
    """Raise WrongAnswer unless `holds`, a bool or an array of them, is true throughout."""
    failures = np.flatnonzero(~np.asarray(holds, dtype=bool))
    if failures.size:
        where = f" (answer {failures[0]}, {failures.size} in all)" if np.ndim(holds) else ""
        raise WrongAnswer(f"expected that {claim}{where}")


def same(first: Any, second: Any) -> np.ndarray:
    """Compare element by element, with NaN (a miss) equal to itself."""
    return (first == second) | ((first != first) & (second != second))


def each_row(function: Callable, *columns: np.ndarray, **keywords: Any) -> Callable[[], list]:
    """Work that makes a single call for each row of points, which it is given as tuples."""
    rows = [*zip(*([*map(tuple, column.tolist())] for column in columns), strict=True)]
    return lambda: [function(*row, **keywords) for row in rows]


def best_of(run: Run, *stopwatches: Callable[[], float]) -> list[Amount]:
    """Take turns at the stopwatches and keep each one's best, since machines drift in seconds."""
    if run.referee:
        run.referee(stopwatches[0])
        return []
    if run.untimed:
        return [summary([stopwatch()]) for stopwatch in stopwatches]
    fewest_rounds, seconds = (2, 0.05) if run.quick else (3, 2.0)
    rounds: list[list[float]] = []
    deadline = time.perf_counter() + seconds
    while len(rounds) < fewest_rounds or time.perf_counter() < deadline:
        rounds.append([stopwatch() for stopwatch in stopwatches])
    return [summary(times) for times in zip(*rounds, strict=True)]


def summary(times: Sequence[float]) -> Amount:
    return Amount(min(times), spread=statistics.median(times) / min(times) - 1)


def race(run: Run, *contenders: Callable[[], object], per: int = 1) -> list[Amount]:
    """Time functions that each do `per` pieces of work, and return the time of a piece."""
    gc.collect()
    return best_of(
        run, *(lambda work=work: timeit.timeit(work, number=1) / per for work in contenders)
    )


def race_calls(run: Run, *calls: tuple[Any, ...], number: int = 100_000) -> list[Amount]:
    """Time single calls, each given as (function, arguments) or (function, arguments, keywords)."""
    return best_of(run, *(_call_stopwatch(run.size(number), *call) for call in calls))


def _call_stopwatch(
    number: int,
    function: Callable[..., object],
    arguments: Sequence[object],
    keywords: dict[str, object] | None = None,
) -> Callable[[], float]:
    # The call is spelled out on local variables: a lambda or *arguments would cost as much again.
    positional = {f"x{i}": value for i, value in enumerate(arguments)}
    values = {"function": function, **positional, **(keywords or {})}
    spelled = ", ".join([*positional, *(f"{name}={name}" for name in keywords or {})])
    setup = f"{', '.join(values)} = values.values()"
    timer = timeit.Timer(f"function({spelled})", setup, globals={"values": values})
    return lambda: timer.timeit(number) / number
