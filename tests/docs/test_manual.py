"""The manual's examples run, its links lead somewhere, and its advice on tolerances holds."""

import doctest
import math
import random
import re
import runpy
from fractions import Fraction

import numpy as np
import pytest

import segfast

from support.families import FAMILIES, quads
from support.manual import FENCED, PAGES, ROOT, examples, recipe

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def prose(page):
    return FENCED.sub("", page.read_text(encoding="utf-8"))


def links(page):
    targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    return [target for target in targets if not re.match(r"[a-z]+:", target)]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", [p for p in PAGES if examples(p).examples], ids=lambda p: p.name)
def test_examples_print_what_the_page_shows(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failures = []
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
    assert runner.run(examples(page), out=failures.append).failed == 0, "".join(failures)


@every_page
def test_no_example_is_left_out(page):
    prompts = re.findall(r"^\s*>>> ", page.read_text(encoding="utf-8"), re.MULTILINE)
    assert len(examples(page).examples) == len(prompts), "a >>> outside a pycon block is not run"


@every_page
def test_examples_can_be_typed_at_the_prompt(page):
    """There a loop or a function goes on until an empty line, which a doctest does not need."""
    unfinished = r"^>>> (?:def|if|for|while|with) .*\n(?:\.\.\. .*\n)+(?!\.\.\.)"
    assert re.findall(unfinished, page.read_text(encoding="utf-8"), re.MULTILINE) == []


@every_page
def test_links_lead_somewhere(page):
    for link in links(page):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    assert {page.relative_to(ROOT).as_posix() for page in PAGES[1:]} <= set(links(PAGES[0]))


@pytest.mark.parametrize("family", FAMILIES)
def test_one_ulp_accepts_every_computed_point(family):
    rounding_tol = recipe("exactness.md", "rounding_tol")
    for a, b, c, d in quads(family, 300):
        if point := segfast.intersection_point(a, b, c, d):
            assert segfast.on_segment(point, a, b, tol=rounding_tol(point))
            assert segfast.on_segment(point, c, d, tol=rounding_tol(point))
    for a, b, c, _ in quads(family, 150, dim=2) + quads(family, 150, dim=3):
        point = segfast.closest_point(c, a, b).point
        assert segfast.on_segment(point, a, b, tol=rounding_tol(point))


def test_half_an_ulp_is_too_little():
    a, b, c, d = np.random.default_rng(0).uniform(1, 2, (4, 2000, 2))
    found = segfast.batch.intersection(a, b, c, d)
    points, a, b = found.point[found.hit], a[found.hit], b[found.hit]
    tol = np.spacing(abs(points).max(axis=-1))
    assert segfast.batch.on_segment(points, a, b, tol=tol).all()
    assert not segfast.batch.on_segment(points, a, b, tol=tol / 2).all()


@pytest.mark.parametrize(
    ("store", "tol"), [(np.float64, lambda m: 2 * math.ulp(m)), (np.float32, lambda m: m * 2**-22)]
)
def test_the_tolerances_for_rounded_input(store, tol):
    rng = random.Random(0)
    for _ in range(2000):
        a, b = np.array([Fraction(rng.randint(-9999, 9999), 100) for _ in range(6)]).reshape(2, 3)
        p = a + (b - a) * Fraction(rng.randint(0, 10), 10)
        stored = np.array([p, a, b]).astype(store)
        assert segfast.on_segment(*stored, tol=tol(float(abs(stored).max())))


@pytest.mark.parametrize("length", [1e-100, 1, 1e100])
@pytest.mark.parametrize("turn", [0, math.pi])
def test_the_angle_test_holds_at_any_stated_length(length, turn):
    nearly_parallel = recipe("exactness.md", "nearly_parallel")

    def shape(angle):
        return (0, 0), (length * math.cos(angle), length * math.sin(angle))

    assert nearly_parallel(*shape(1), *shape(1 + turn + 0.99e-9))
    assert not nearly_parallel(*shape(1), *shape(1 + turn - 1.01e-9))


def test_the_page_of_figures_has_the_rows_that_the_benchmark_prints_for_it():
    tables = runpy.run_path(str(ROOT / "bench" / "manual.py"))["TABLES"]
    labels = re.findall(r"^\| (.+?) \|", prose(ROOT / "docs" / "performance.md"), re.MULTILINE)
    shown = [label for label in labels if label not in ("Work", "---")]
    assert shown == [label for rows in tables.values() for label, _, _ in rows]
