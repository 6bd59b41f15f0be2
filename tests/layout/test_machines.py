"""No test depends on the machine's speed, its load or its C library's heap.

Tests count work and refuse memory through `support.host.probing`. Speed is for bench/ to measure.
A timeout that turns a hang into a failure is allowed, and so is `tracemalloc`, which counts the
bytes that Python and NumPy ask for.
"""

import re
from pathlib import Path

import pytest

from support.imports import statements

HERE = Path(__file__)
DEPENDENCE = re.compile(
    r"""
    \b (?: import | from ) \b .* \b (?: time | timeit | datetime | sched | resource | psutil ) \b
    | \b (?: perf_counter | process_time | thread_time | monotonic | sleep | get_ticks ) (?:_ns)? \b
    | \b (?: Timer | setitimer | os\.times | getloadavg ) \b
    | RLIMIT_ | /proc/ | MALLOC_ | mallinfo | mallopt | malloc_trim
    """,
    re.VERBOSE,
)


def dependences(text):
    return [line for line, _ in statements(text) if DEPENDENCE.search(line)]


@pytest.mark.parametrize(
    "text",
    [
        "import os, time",
        "from datetime import date",
        "run_python('-c', 'import os; import resource')",
        "start = clock.perf_counter_ns()",
        "threading.Timer(0.2, press).start()",
        "Path('/proc/self/statm').read_text()",
        "run_python(script, MALLOC_TOP_PAD_='0')",
    ],
)
def test_each_kind_is_found(text):
    assert dependences(text)


def test_no_test_depends_on_the_machine():
    files = sorted({*HERE.parents[1].rglob("*.py")} - {HERE})
    found = {str(path): dependences(path.read_text(encoding="utf-8")) for path in files}
    assert {path: lines for path, lines in found.items() if lines} == {}
