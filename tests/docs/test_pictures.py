"""The manual's pictures are what docs/draw.py draws. Run that script to bring them up to date."""

import runpy

import pytest

from support.examples import needs
from support.manual import PAGES, ROOT

DOCS = ROOT / "docs"
DRAW = runpy.run_path(str(DOCS / "draw.py"))


@pytest.mark.parametrize("name", DRAW["SVGS"])
def test_a_picture_is_not_stale(name):
    assert DRAW["SVGS"][name]() == (DOCS / name).read_text(encoding="utf-8")


def test_the_picture_of_the_game_is_not_stale():
    """Versions of pygame differ a little at the edges of shapes."""
    pygame = needs("pygame")
    drawn, stored = DRAW["game"](), pygame.image.load(DOCS / "game.png")
    differs = pygame.surfarray.array3d(drawn) != pygame.surfarray.array3d(stored)
    assert differs.any(axis=2).mean() < 0.005


@pytest.mark.parametrize("name", [*DRAW["SVGS"], "game.png"])
def test_a_page_shows_each_picture(name):
    assert any(f"]({name})" in page.read_text(encoding="utf-8") for page in PAGES)
