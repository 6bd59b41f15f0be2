"""Inputs from public bug reports against other libraries. Each case names its source.

The expected values are the exact ones, which are not always what the reporter hoped for.
"""

import json
from pathlib import Path

import pytest

from support import oracle
from support.checks import FIELDS, check
from support.workloads import Variant

CASES = json.loads(
    (Path(__file__).parents[1] / "data" / "reports.json").read_text(encoding="utf-8")
)
CALLS = {
    "orient": ("orient", ()),
    "point": ("classify_point", (("tol", 0.0),)),
    "segments": ("intersection", ()),
    "lines": ("intersection", (("first", "line"), ("second", "line"))),
    "ray_box": ("raycast_box", (("max_t", float("inf")),)),
}


def as_tuples(value):
    if isinstance(value, dict):
        value = [value[field] for field in FIELDS["Intersection"]]
    return tuple(map(as_tuples, value)) if isinstance(value, list) else value


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_report(case):
    name, options = CALLS[case["op"]]
    row, expected = as_tuples(case["args"]), as_tuples(case["expect"])
    variant = Variant(name, len(row[0]), options)
    assert variant.call(oracle, row) == expected
    check(variant, [row], [expected])
