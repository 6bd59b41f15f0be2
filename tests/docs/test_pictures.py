"""The manual's pictures are what docs/draw.py draws. Run that script to bring them up to date."""

import re

import pytest
from drawing import SVGS
from drawing.game import game

from support.examples import needs
from support.manual import PAGES, ROOT

FOLDER = ROOT / "docs" / "pictures"
# The quickstart's test compares the first, and the benchmark draws the second from its times.
DRAWN_ELSEWHERE = ["level.svg", "speed.svg"]


@pytest.mark.parametrize("name", SVGS)
def test_a_picture_is_not_stale(name):
    assert SVGS[name]() == (FOLDER / name).read_text(encoding="utf-8")


def test_the_picture_of_the_game_is_not_stale():
    """Versions of pygame differ a little at the edges of shapes."""
    pygame = needs("pygame")
    drawn, stored = game(), pygame.image.load(FOLDER / "game.png")
    differs = pygame.surfarray.array3d(drawn) != pygame.surfarray.array3d(stored)
    assert differs.any(axis=2).mean() < 0.005


def test_the_speed_chart_has_the_figures_of_the_manual():
    chart = (FOLDER / "speed.svg").read_text(encoding="utf-8")
    page = (FOLDER.parent / "performance.md").read_text(encoding="utf-8").replace("`", "")
    bars = re.findall(r">segfast: (.+?); (.+): (.+?)</text>\n<rect.*\n.*>(.+)</text>", chart)
    assert len(bars) == chart.count("<rect") > 0
    assert [bar for bar in bars if f"| {' | '.join(bar)} |" not in page] == []


def test_each_picture_has_a_script_and_a_page():
    names = sorted(path.name for path in FOLDER.iterdir())
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    assert names == sorted([*SVGS, "game.png", *DRAWN_ELSEWHERE])
    assert [name for name in names if f"pictures/{name})" not in text] == []
