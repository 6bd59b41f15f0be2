"""Time segfast beside its peers, having checked the answers, and print Markdown tables.

The exit status is 1 if an answer was wrong. A missed target, a missing peer or a row slower than
in another build is only reported.
"""

import argparse
import os
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import segfast

from . import chart, manual, report, wad
from .compare import compare
from .groups import GROUPS
from .harness import Group, Missing, Result, Row, Run, Tally, WrongAnswer, reporting_missing_peers


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    add = parser.add_argument
    add(
        "filters",
        nargs="*",
        metavar="FILTER",
        help=f"a group ({', '.join(GROUPS)}), 'headline' for the chart's rows, or part of a row's"
        " name; a row runs if any filter matches it (default: all rows). 'manual' is the tables of"
        " docs/performance.md",
    )
    add("--quick", action="store_true", help="small sizes: tests the benchmark, not the speed")
    add("--untimed", action="store_true", help="as --quick, but run each row once and give no time")
    add(
        "--against",
        type=Path,
        metavar="DIR",
        help="in place of the peers, time the build that is imported from this folder, and flag"
        " each row in which this build is over a tenth slower",
    )
    add("--list", action="store_true", help="name the rows and run nothing")
    add("--seed", type=int, default=1, help="of all random data (default: %(default)s)")
    add(
        "--freedoom",
        type=Path,
        default=os.environ.get("FREEDOOM_DIR", wad.DEBIAN_FOLDER),
        metavar="DIR",
        help="where freedoom1.wad and freedoom2.wad are (default: $FREEDOOM_DIR, or Debian's)",
    )
    add_one_of = parser.add_mutually_exclusive_group().add_argument
    add_one_of("--each-simd", action="store_true", help="repeat for each of this CPU's SIMD levels")
    add_one_of("--chart", type=Path, metavar="PATH", help="draw the headline rows run, as SVG")
    return parser


def select(filters: list[str]) -> dict[str, Group]:
    """Return the groups cut down to the rows that a filter matches, or to all without filters."""

    def matches(word: str, group_name: str, row: Row) -> bool:
        if word in GROUPS:
            return word == group_name
        return bool(row.headline) if word == "headline" else word.lower() in row.name.lower()

    chosen = {}
    for name, group in GROUPS.items():
        rows = [row for row in group.rows if any(matches(w, name, row) for w in filters or [name])]
        if rows:
            chosen[name] = replace(group, rows=rows)
    return manual_tables() | chosen if "manual" in filters else chosen


def manual_tables() -> dict[str, Group]:
    """Return the manual's rows, under its headings and with its labels."""
    tables = {}
    for title, lines in manual.TABLES.items():
        rows = [
            replace(next(row for row in GROUPS[group].rows if row.name == name), name=label)
            for label, group, name in lines
        ]
        columns = GROUPS[lines[0][1]].columns
        tables[title] = Group(title, "docs/performance.md describes the scenes.", rows, columns)
    return tables


def repeat_for_each_level(run: Run, filters: list[str], against: Path | None) -> int:
    # The level is fixed at import, so each needs a process of its own.
    command = [sys.executable, "-m", "bench", f"--seed={run.seed}", f"--freedoom={run.freedoom}"]
    command += ["--untimed"] if run.untimed else ["--quick"] if run.quick else []
    command += [f"--against={against}", *filters] if against else filters
    failed = False
    for level in segfast.build_info()["simd_available"]:
        print(f"\n## SIMD level {level}\n", flush=True)
        failed |= subprocess.call(command, env={**os.environ, "SEGFAST_SIMD": level}) != 0
    return int(failed)


def describe(run: Run, group: Group, row: Row, result: Result) -> tuple[str, str]:
    """Return the kind of outcome, and the row's line."""
    verdict = report.verdict(row, result)
    if run.untimed and verdict != "WRONG":
        return "ran", report.unmeasured(group, row, "ran")
    return verdict or "without a target", report.measured(row, result)


def run_groups(run: Run, groups: dict[str, Group], chart_path: Path | None) -> int:
    print(report.preamble(run))
    counts: Counter[str] = Counter()
    headlines = []
    for group in groups.values():
        print(report.heading(group), flush=True)
        for row in group.rows:
            try:
                with reporting_missing_peers():
                    result = row.measure(run)
            except Missing as reason:
                counts["skipped"] += 1
                line = report.unmeasured(group, row, f"skipped: {reason}")
            except WrongAnswer as reason:
                counts["WRONG"] += 1
                line = report.unmeasured(group, row, f"WRONG: {reason}")
            else:
                outcome, line = describe(run, group, row, result)
                counts[outcome] += 1
                if row.headline and not isinstance(result, Tally):
                    headlines.append((row, result))
            print(line, flush=True)
    print(report.totals(counts))
    if chart_path:
        if not headlines:
            sys.exit("--chart: no headline row was measured, so there is nothing to draw")
        chart_path.write_text(chart.draw(run, headlines), encoding="utf-8")
    return int(counts["WRONG"] > 0)


def main() -> int:
    sys.stdout.reconfigure(encoding="utf-8")  # a pipe on Windows may lack × and µ
    parser = make_parser()
    options = parser.parse_intermixed_args()
    if options.against and "manual" in options.filters:
        parser.error("--against takes groups and rows, and not 'manual'")
    for word in options.filters:
        if not select([word]):
            parser.error(f"no group or row matches {word!r}; --list names them")
    if options.seed < 0:
        parser.error("--seed must not be negative")
    if options.chart and not options.chart.parent.is_dir():
        parser.error(f"--chart: there is no folder {options.chart.parent}")
    if options.against and not (options.against / "segfast" / "__init__.py").is_file():
        parser.error(f"--against: {options.against} holds no segfast/__init__.py")
    if bool(options.against) + bool(options.chart) + options.untimed > 1:
        parser.error("--against, --chart and --untimed do not go together")

    groups = select(options.filters)
    if options.list:
        for name, group in groups.items():
            print(*(f"{name}: {row.name}" for row in group.rows), sep="\n")
        return 0
    run = Run(options.seed, options.quick or options.untimed, options.freedoom, options.untimed)
    if options.each_simd:
        return repeat_for_each_level(run, options.filters, options.against)
    if options.against:
        return compare(run, groups, options.against.resolve())
    return run_groups(run, groups, options.chart)


if __name__ == "__main__":
    sys.exit(main())
