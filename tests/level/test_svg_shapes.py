"""Regions, triangles and paths in pictures, read back as XML."""

import numpy as np
import pytest

from segfast import Navigator, Region, level

from support.families import MAX
from support.pictures import area, draw, is_inside, parts, points

SQUARE = np.array([(0, 0), (4, 0), (4, 4), (0, 4)], float)
FRAME = Region([[SQUARE, SQUARE / 2 + 1]])
UNIT = 188  # pixels, when the square fills the picture


def lines(group):
    return points(" ".join(path.get("d") for path in group.iterfind("{*}path"))).reshape(-1, 2, 2)


def in_world(pixels):
    return (pixels - (24, 776)) / (UNIT, -UNIT)


def filled(region):
    """The area that a drawn region covers, in pixels."""
    total = 0
    for fill in region.iterfind("{*}path"):
        assert fill.get("fill-rule") == "evenodd"
        outline, *holes = (area(points(ring)) for ring in fill.get("d").split("Z")[:-1])
        total += outline - sum(holes)
    return total


def legend(picture):
    return {entry.findtext("{*}text"): entry[0].get("fill") for entry in parts(picture, "legend")}


def test_a_region_is_filled_round_its_holes_however_it_is_given():
    island = FRAME | Region([SQUARE / 4 + 1.5])
    for options in {"segments": island}, {"regions": island}, {"regions": iter([island])}:
        (region,) = parts(draw(**options), "region")
        assert filled(region) == 13 * UNIT**2
        assert np.array_equal(in_world(lines(parts(region, "sides")[0])), island.segments)
    assert not parts(draw(island, regions=[]), "region")
    assert island._repr_svg_() == level.to_svg(island)


def test_a_view_cuts_a_region_and_draws_no_side_at_the_cut():
    picture = draw(regions=FRAME, view=(0.5, 0.5, 1.5, 1.5))
    (region,) = parts(picture, "region")
    assert filled(region) == 0.75 * 752**2
    sides = lines(parts(region, "sides")[0])
    assert len(sides) == 2 and is_inside(picture, sides)


def test_each_side_of_the_triangles_is_drawn_once():
    mesh = FRAME.triangulate()
    corners = [[*map(tuple, triangle)] for triangle in mesh.vertices[mesh.triangles].tolist()]
    expected = {frozenset([each[k - 1], each[k]]) for each in corners for k in range(3)}
    for picture in draw(mesh), draw(FRAME, triangles=mesh):
        sides = in_world(lines(parts(picture, "triangles")[0])).tolist()
        assert len(sides) == 16 and {frozenset(map(tuple, side)) for side in sides} == expected
        assert "8 triangles" in picture[-1].text


def test_a_path_is_drawn_however_it_is_given():
    path = Navigator([(2, 0, 2, 3)]).path((0, 2), (4, 2))
    corners = [(0, 2), (2, 3), (4, 2)]
    for given in path, corners, np.array(corners), [None, path], [corners], {"a": [path, None, []]}:
        (drawn,) = parts(draw(FRAME, paths=given), "path")
        legs = in_world(lines(parts(drawn, "legs")[0]))
        assert np.array_equal(legs, [corners[:2], corners[1:]])
        ends = [points(end.get("transform"))[0] for end in drawn.iterfind("{*}circle")]
        assert np.array_equal(in_world(np.array(ends)), corners[::2])


def test_a_name_has_one_colour_and_what_is_not_drawn_has_no_legend():
    ways = {"rat": [SQUARE, SQUARE + 1], "ogre": SQUARE, "ghost": None}
    picture = draw(regions={"ogre": FRAME, "sea": Region(), "rock": FRAME}, paths=ways)
    colours = legend(picture)
    assert list(colours) == ["ogre", "rock", "rat"] and len({*colours.values()}) == 3
    strokes = [part.get("stroke") for part in parts(picture, "sides") + parts(picture, "legs")]
    assert strokes == [colours[name] for name in ("ogre", "rock", "rat", "rat", "ogre")]


def test_a_long_legend_wraps_inside_the_picture():
    picture = draw(paths={f"the way of guard {k}": SQUARE for k in range(30)})
    places = np.vstack([points(entry.get("transform")) for entry in parts(picture, "legend")])
    assert len(np.unique(places, axis=0)) == 30 and is_inside(picture, np.add(places, (140, 0)))


def test_a_name_stays_text():
    name = '</title></text><script>&é"'
    assert level.to_svg(regions={name: FRAME}, paths={name: SQUARE}).isascii()
    picture = draw(regions={name: FRAME}, paths={name: SQUARE})
    titles = [title.text for title in picture.iterfind(".//{*}title")]
    assert list(legend(picture)) == [name] and titles == [f"{name}, area 12", name]


def test_empty_and_huge_things_are_drawn():
    picture = draw(Region(), triangles=Region().triangulate(), paths=[])
    assert not parts(picture, "region") and "0 triangles" in picture[-1].text
    picture = draw(paths=[(-MAX, -MAX), (MAX, MAX)], view=(0, 0, 4, 4))
    assert in_world(lines(parts(picture, "legs")[0])).tolist() == [[[0, 0], [4, 4]]]


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"regions": 3}, TypeError, "regions must be one of the regions, or a list"),
        ({"regions": [SQUARE]}, TypeError, r"regions\[0\] must be a Region, not ndarray"),
        ({"regions": {"a": None}}, TypeError, r"regions\['a'\] must be a Region"),
        ({"triangles": FRAME}, TypeError, "triangles must be from Region.triangulate, not Region"),
        ({"paths": "way"}, TypeError, "paths must be one of the paths"),
        ({"paths": [(0, 0), (1, np.nan)]}, ValueError, "paths.*(NaN|finite)"),
        ({"paths": [(0, 0, 0), (1, 1, 1)]}, ValueError, "paths.*2D points"),
        ({"paths": [SQUARE, [(0, np.inf)]]}, ValueError, r"paths\[1\].*(NaN|finite)"),
    ],
)
def test_bad_input_is_named(options, error, words):
    with pytest.raises(error, match=words):
        level.to_svg(**options)
