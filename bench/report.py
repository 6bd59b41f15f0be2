"""Results as Markdown."""

import importlib.metadata
import os
import platform
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import segfast

from .harness import PEERS, Amount, Group, Result, Row, Run, Tally

UNITS = {
    "s": ((1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")),
    "B": ((1e6, "MB"), (1e3, "kB"), (1, "B")),
}


def preamble(run: Run) -> str:
    return _settings(
        run,
        _build_text(segfast.build_info()),
        ", ".join([f"Python {platform.python_version()}", *_versions("numpy", *PEERS)]),
        f"Seed {run.seed}. Contenders take turns and each keeps its best round. Ratio is ours over"
        " the peer's; spread is how far each one's median round lay above its best.",
    )


def comparison_preamble(run: Run, this: dict[str, Any], other: dict[str, Any]) -> str:
    return _settings(
        run,
        f"This build, in {this['folder']}: {_build_text(this)}",
        f"The other, in {other['folder']}: {_build_text(other)}",
        f"Seed {run.seed}. The builds take turns and each keeps its best round. Ratio is this"
        " build's time over the other's; spread is how far each one's median lay above its best.",
    )


def _settings(run: Run, *facts: str) -> str:
    system = f"{platform.system()} {platform.machine()}"
    facts = (f"Machine: {processor()}, {os.cpu_count()} cores, {system}", *facts)
    if run.quick:
        facts += ("**Quick run**: most sizes are a hundredth of those named; quote nothing.",)
    return "\n".join(f"- {fact}" for fact in facts)


def _build_text(build: dict[str, Any]) -> str:
    return (
        f"segfast {build['version']}, built by {build['compiler']}; SIMD level {build['simd']}"
        f" (available: {', '.join(build['simd_available'])})"
    )


def processor() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    for entry in cpuinfo.read_text().splitlines() if cpuinfo.exists() else []:
        if entry.startswith("model name"):
            return entry.partition(":")[2].strip()
    return platform.processor() or "unknown processor"


def _versions(*packages: str) -> list[str]:
    found = (next(iter(importlib.metadata.distributions(name=name)), None) for name in packages)
    return [f"{package.metadata['Name']} {package.version}" for package in found if package]


def heading(group: Group) -> str:
    return f"\n### {group.title}\n\n{group.note}\n\n{table_head(group.columns)}"


def table_head(columns: Sequence[str]) -> str:
    names = ["Work", *columns, "Verdict"]
    return f"{line(names)}\n{line(['---'] * len(names))}"


def totals(counts: Mapping[str, int]) -> str:
    return "\nRows: " + ", ".join(f"{n} {kind}" for kind, n in counts.items()) + "."


def verdict(row: Row, result: Result) -> str:
    """Return "met", "MISSED", "WRONG", or nothing for a row without a target."""
    if isinstance(result, Tally):
        return {True: "met", False: "WRONG", None: ""}[result.correct]
    if row.target is None:
        return ""
    score = ratio(result) if len(result) == 2 else result[0].value
    return "met" if score <= row.target.limit else "MISSED"


def ratio(result: Sequence[Amount]) -> float:
    ours, theirs = result
    return ours.value / theirs.value


def measured(row: Row, result: Result) -> str:
    if isinstance(result, Tally):
        return line([row.name, *result.cells, verdict(row, result)])
    has_peer = len(result) == 2
    cells = [
        amount(result[0]),
        row.peer,
        amount(result[1]) if has_peer else "",
        _ratio_text(result) if has_peer else "",
        spreads(result),
        row.target.text if row.target else "",
    ]
    return line([row.name, *cells, verdict(row, result)])


def spreads(result: Sequence[Amount]) -> str:
    return ", ".join(f"{each.spread:.0%}" for each in result if each.spread is not None)


def unmeasured(group: Group, row: Row, reason: str) -> str:
    return line([row.name, *[""] * len(group.columns), reason])


def amount(quantity: Amount) -> str:
    units = UNITS[quantity.unit]
    scale, name = next((unit for unit in units if quantity.value >= unit[0]), units[-1])
    return f"{number(quantity.value / scale)} {name}"


def number(value: float) -> str:
    """Three significant digits, without an exponent."""
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"


def in_words(speedup: float) -> str:
    """How the chart and the README state a ratio: never with a number below 1."""
    return f"{number(speedup)}× faster" if speedup >= 1 else f"{number(1 / speedup)}× slower"


def _ratio_text(result: Sequence[Amount]) -> str:
    share = ratio(result)
    is_faster = share < 1 and result[0].unit == "s"
    return in_words(1 / share) if is_faster else f"{number(share)}×"


def line(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"
