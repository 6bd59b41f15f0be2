"""Pictures, read back as XML."""

import io
import re
from fractions import Fraction
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest

from segfast import SegmentIndex, level

from support.families import MAX, TINIEST
from support.pictures import area, draw, is_inside, parts, points, samples

ELL = np.array([[(0, 0), (4, 0)], [(0, 0), (0, 2)]], float)
FAULTY = [
    [(0, 0), (20, 0)],
    [(2, -1), (2, 3)],  # crosses the first
    [(6, 0), (6, 3)],  # ends on it
    [(18, 0), (22, 0)],  # overlaps it
    [(10, 2), (10, 2)],
    [(14, 0.25), (14, 3)],  # stops short of it
]


def walls(picture):
    return points(" ".join(path.get("d") for path in parts(picture, "walls")[0])).reshape(-1, 2, 2)


def test_y_is_up_and_shapes_keep_their_proportions():
    (corner, right), (_, top) = walls(draw(ELL))
    length = right[0] - corner[0]
    assert length > 700
    assert (right - corner).tolist() == [length, 0]
    assert (top - corner).tolist() == [0, -length / 2]


@pytest.mark.parametrize(
    "moved",
    [
        ELL + 1e9,
        ELL * 2.0**-20 - 1e9,
        ELL * 1e-300,
        ELL * TINIEST,
        ELL * 4e307,
        (ELL - 2) * (MAX / 2),
        ELL.reshape(-1, 4).astype(np.int8),
    ],
)
def test_scale_and_offset_change_nothing(moved):
    with np.errstate(all="raise"):
        assert np.array_equal(walls(draw(moved)), walls(draw(ELL)))


@pytest.mark.parametrize(
    ("segment", "length"),
    [
        ([(3, 3), (3, 3)], 0),
        ([(-MAX, MAX), (-MAX, MAX)], 0),
        ([(0, 1), (5, 1)], 752),
        ([(1, 0), (1, 5)], 752),
        ([(MAX, 0), (MAX, TINIEST)], 752),
        ([(-MAX, 0), (MAX, TINIEST)], 752),
    ],
)
def test_a_flat_level_is_centred(segment, length):
    picture = draw([segment])
    (ends,) = walls(picture)
    assert is_inside(picture, ends)
    assert ends[:, 0].mean() == float(picture.get("width")) / 2
    assert np.hypot(*(ends[1] - ends[0])) == length


def test_nothing_makes_an_empty_picture():
    picture = draw([], report=level.check([], gap=1), polygon=[])
    assert len(walls(picture)) == 0
    assert [text.text for text in picture.findall("{*}text")] == ["no findings", "0 segments"]


def test_the_caption_gives_the_extent():
    assert draw(ELL - 0.5).findall("{*}text")[-1].text == "2 segments, (-0.5, -0.5) to (3.5, 1.5)"


def test_a_large_level_loses_no_wall():
    segments = np.random.default_rng(0).integers(0, 753, (10_001, 2, 2))
    segments[0] = (0, 0), (752, 752)  # one pixel to the unit
    drawn = walls(draw(segments))
    assert np.array_equal((drawn - drawn[0, 0]) * (1, -1), segments)


def test_the_light_shares_the_walls_frame_and_fits():
    picture = draw(ELL, polygon=[(0, 0), (4, 0), (9, 30)])
    corners = points(parts(picture, "light")[0].get("points"))
    assert np.array_equal(corners[:2], walls(picture)[0])
    assert is_inside(picture, corners)


def test_each_finding_is_marked_where_it_is_and_explained():
    report = level.check(FAULTY, gap=0.5)
    picture = draw(FAULTY, report=report)
    origin, end = walls(picture)[0]
    scale = (end[0] - origin[0]) / 20 * np.array([1, -1])
    marks = {
        mark.findtext("{*}title"): ((points(mark.get("transform"))[0] - origin) / scale).round(2)
        for mark in parts(picture, "finding")
    }
    assert {title: spot.tolist() for title, spot in marks.items()} == {
        "crossing at (2, 0): segments 0 and 1": [2, 0],
        "t_junction at (6, 0): segments 0 and 2": [6, 0],
        "overlap at (18, 0): segments 0 and 3": [18, 0],
        "zero_length at (10, 2): segment 4": [10, 2],
        "gap of 0.25 at (14, 0.25): segments 5 and 0": [14, 0.25],
    }
    assert report._repr_svg_() == level.to_svg(FAULTY, report=report)


def test_each_kind_has_its_own_shape_and_colour_as_in_the_legend():
    picture = draw(FAULTY, report=level.check(FAULTY, gap=0.5))

    def looks(name, label):
        marks = {m.findtext(label): m.find("{*}path") for m in parts(picture, name)}
        return {re.match(r"\w+", k)[0]: (v.get("d"), v.get("stroke")) for k, v in marks.items()}

    legend = looks("legend", "{*}text")
    assert looks("finding", "{*}title") == legend
    shapes, colours = zip(*legend.values(), strict=True)
    assert len(set(shapes)) == len(set(colours)) == 5


def test_only_the_walls_at_fault_are_coloured():
    segments = [FAULTY[0], [(0, 5), (9, 5)], FAULTY[1]]
    picture = draw(segments, report=level.check(segments))
    coloured = {
        p.findtext("{*}title"): points(p.get("d")).tolist() for p in parts(picture, "faulty")
    }
    assert coloured == {f"segment {i}": walls(picture)[i].tolist() for i in (0, 2)}


def test_a_rare_kind_is_drawn_over_a_common_one():
    segments = [*FAULTY[:2], *([(x, 0), (x, 1)] for x in range(3, 9))]
    picture = draw(segments, report=level.check(segments))
    assert parts(picture, "finding")[-1].findtext("{*}title").startswith("crossing")
    labels = [entry.findtext("{*}text") for entry in parts(picture, "legend")]
    assert labels == ["crossing: 1", "t_junction: 6"]


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"segments": [[(0, 0), (1, np.nan)]]}, ValueError, "segments"),
        ({"segments": [(0, 0), (1, 1)]}, ValueError, "segments"),
        ({"polygon": [(0, 0), (np.inf, 1)]}, ValueError, "polygon must be finite, but row 1"),
        ({"polygon": [(0, 0, 0)]}, ValueError, r"polygon must have shape \(k, 2\)"),
        ({"polygon": (1, 2)}, ValueError, r"polygon must have shape \(k, 2\)"),
        ({"polygon": "0 0"}, TypeError, "polygon must hold numbers"),
        ({"report": []}, TypeError, "report must be a Report"),
        ({"view": (0, 0, 1)}, ValueError, "view must be two corners or four numbers"),
        ({"view": [(0, 0), (1, np.inf)]}, ValueError, "view must be finite"),
        ({"view": [(0, 2), (1, 1)]}, ValueError, "view must be the low corner and then the high"),
        ({"view": SimpleNamespace(width=3)}, TypeError, "view must be two corners, not a rect"),
        ({"rooms": True}, TypeError, "rooms must be what level.rooms gives"),
        ({"rooms": ELL}, TypeError, "rooms must be what level.rooms gives"),
        ({"labels": ["start"]}, TypeError, "labels must be a dict"),
        ({"labels": {"start": (0, np.nan)}}, ValueError, r"labels\['start'\]"),
    ],
)
def test_bad_input(arguments, error, message):
    with pytest.raises(error, match=message):
        level.to_svg(**{"segments": ELL} | arguments)


@pytest.mark.parametrize("seed", range(3))
def test_a_report_colours_its_own_walls(seed):
    checked = np.random.default_rng(seed).permutation(FAULTY)
    report = level.check(checked, gap=0.5)

    def marked(segments):
        picture = draw(segments, report=report)
        return list(map(ElementTree.tostring, parts(picture, "faulty") + parts(picture, "finding")))

    assert len(marked(checked)) > 10
    for others in level.split(checked).segments, checked[::-1], ELL, []:
        assert marked(others) == marked(checked)


def by_cairo(text):
    try:
        cairosvg = pytest.importorskip("cairosvg")
    except OSError:
        pytest.skip("the Cairo library is missing")
    image = pytest.importorskip("PIL.Image").open(io.BytesIO(cairosvg.svg2png(text.encode())))
    return np.asarray(image.convert("RGBA"))


def test_cairosvg_draws_the_picture_and_a_legible_label():
    plain, labelled = (by_cairo(level.to_svg(ELL, labels={n: (1, 1)})) for n in ("", "MMMM"))
    assert plain[100, 400].tolist() == [0x16, 0x1B, 0x22, 255]
    light = [np.count_nonzero(pixels[..., :3].min(axis=2) > 200) for pixels in (plain, labelled)]
    assert light[1] > light[0] + 40


def test_a_picture_needs_nothing_that_only_browsers_know():
    text = level.to_svg(FAULTY, report=level.check(FAULTY), labels={"start": (1, 1)})
    assert "paint-order" not in text and "height:" not in text
    (label,) = parts(ElementTree.fromstring(text), "label")
    assert label[-1].text == "start" and label.get("stroke") is label[-1].get("stroke") is None


def test_y_down_mirrors_the_picture():
    up, down = walls(draw(ELL)), walls(draw(ELL, y_down=True))
    assert (down[..., 0] == up[..., 0]).all()
    assert down[1, :, 1].tolist() == up[1, ::-1, 1].tolist() == [24, 400]


def box(x0, y0, x1, y1):
    corners = np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1)], float)
    return np.stack([corners, np.roll(corners, -1, axis=0)], axis=1)


def part_in_view(segment, lo, hi):
    """In shares of the view, or None, by Liang and Barsky's method in fractions."""
    a, b, lo, hi = (np.array([Fraction(x) for x in p]) for p in (*segment, lo, hi))
    enter, leave = 0, 1
    for axis in 0, 1:
        if step := b[axis] - a[axis]:
            near, far = sorted((limit[axis] - a[axis]) / step for limit in (lo, hi))
            enter, leave = max(enter, near), min(leave, far)
        elif not lo[axis] <= a[axis] <= hi[axis]:
            return None
    return [(a + t * (b - a) - lo) / (hi - lo) for t in (enter, leave)] if enter <= leave else None


@pytest.mark.parametrize(("size", "reach"), [(1, 2), (1e-9, 1e3), (1e-300, 1e300)])
def test_a_view_shows_just_what_is_in_it(size, reach):
    rng = np.random.default_rng(0)
    ends = rng.uniform(-reach, reach, (150, 2))
    segments = np.stack([ends, rng.uniform(-2 * size, 2 * size, (150, 2)) - ends], axis=1)
    segments[:30, 1] = rng.uniform(-2 * size, 2 * size, (30, 2))
    segments[30:50, :, 1] = rng.choice([-size, 0, size, 2 * size], (20, 1))
    view = (-size, -size), (size, size)
    expected = [part for wall in segments if (part := part_in_view(wall, *view))]
    with np.errstate(all="raise"):
        picture = draw(segments, view=view, y_down=True)
    assert 50 < len(expected) < 150
    assert abs(walls(picture) - (24 + 752 * np.array(expected, float))).max() < 0.006
    assert picture.findall("{*}text")[-1].text.startswith(f"{len(expected)} of 150 segments")


def test_a_view_is_two_corners_or_four_numbers():
    whole = walls(draw(ELL))
    for view in [(0, 0), (4, 2)], (0, 0, 4, 2), SegmentIndex(ELL).bounds:
        assert np.array_equal(walls(draw(ELL, view=view)), whole)
    assert len(walls(draw(ELL, view=(7, 7, 9, 9)))) == 0
    assert len(walls(draw(ELL, view=(0, 0, 0, 0)))) == 2


def test_a_view_cuts_the_widest_level():
    for _, call in samples():
        picture = ElementTree.fromstring(call())
        assert len(walls(picture)) == 1 and is_inside(picture, walls(picture))


def test_a_view_marks_and_counts_the_findings_in_it():
    segments = [*FAULTY, [(16, -1), (16, 3)]]
    picture = draw(segments, report=level.check(segments), view=(0, -2, 4, 2))
    assert [mark.findtext("{*}title") for mark in parts(picture, "finding")] == [
        "crossing at (2, 0): segments 0 and 1"
    ]
    labels = [entry.findtext("{*}text") for entry in parts(picture, "legend")]
    assert labels[:2] == ["crossing: 1/2", "t_junction: 0/1"]
    assert all(is_inside(picture, points(wall.get("d"))) for wall in parts(picture, "faulty"))


@pytest.mark.parametrize(
    ("polygon", "share"),
    [
        ([(-9, -9), (9, -9), (0, 99)], 1),
        ([(-1e300, -1e300), (1e300, -1e300), (1e300, 1e300)], 0.5),
        ([(-1, 0), (1, 0), (1, 3), (0.5, 3), (0.5, 0.5), (-1, 0.5)], 0.75),
    ],
)
def test_a_view_cuts_the_light(polygon, share):
    picture = draw(ELL, polygon=polygon, view=(0, 0, 1, 1))
    corners = points(parts(picture, "light")[0].get("points"))
    assert is_inside(picture, corners) and area(corners) == pytest.approx(share * 752**2)


def test_rooms_are_filled_round_their_holes():
    rooms = level.rooms(np.concatenate([box(0, 0, 4, 4), box(1, 1, 2, 2)]))
    drawn = parts(draw(rooms.segments, rooms=rooms), "room")
    assert len(drawn) == 2
    for number, (room, floor) in enumerate(zip(rooms, drawn, strict=True)):
        outline, *holes = (area(points(ring)) / 188**2 for ring in floor.get("d").split("Z")[:-1])
        assert outline - sum(holes) == room.area and floor.get("fill-rule") == "evenodd"
        assert floor.findtext("{*}title") == f"room {number}, area {room.area:g}"


def test_neighbours_differ_in_colour_and_keep_it_in_a_view():
    rooms = level.rooms(np.concatenate([box(x, y, x + 1, y + 1) for x, y in np.ndindex(8, 8)]))

    def colours(**options):
        drawn = parts(draw(rooms.segments, rooms=rooms, **options), "room")
        return {
            int(room.findtext("{*}title")[5:].split(",")[0]): room.get("fill") for room in drawn
        }

    colour = colours()
    sides = zip(rooms.left.tolist(), rooms.right.tolist(), strict=True)
    assert all(colour.get(left) != colour.get(right) for left, right in sides)
    close = colours(view=(3.5, 3.5, 4.5, 4.5))
    assert len(close) == 4 and close.items() <= colour.items()


def test_a_label_is_in_its_place_and_stays_text():
    name = '</text><script>&é"'
    text = level.to_svg(ELL, labels={name: (4, 0), "\0": (0, 2)})
    picture = ElementTree.fromstring(text)
    first, second = parts(picture, "label")
    assert text.isascii()
    assert [first.findtext("{*}text"), second.findtext("{*}text")] == [name, "\ufffd"]
    assert points(first.get("transform")).tolist() == [walls(picture)[0, 1].tolist()]
    assert not parts(draw(ELL, labels={name: (4, 0)}, view=(0, 0, 1, 1)), "label")


def crosses(count, width, height):
    """Small crosses, each a finding, apart from each other."""
    cells = np.random.default_rng(0).choice(width * height // 1600, count, replace=False)
    centres = np.stack(np.divmod(cells, height // 40), axis=1) * 40
    return (centres[:, None, None] + [[(-15, 0), (15, 0)], [(0, -15), (0, 15)]]).reshape(-1, 2, 2)


@pytest.mark.parametrize(("count", "width", "height"), [(186, 7400, 1200), (9000, 4000, 4000)])
def test_a_crowd_of_marks_leaves_the_walls_to_be_seen(count, width, height):
    segments = crosses(count, width, height)
    picture = draw(segments, report=level.check(segments))
    marks = parts(picture, "finding")
    scale = float(re.search(r"scale\((.*)\)", marks[0].get("transform"))[1])
    *_, across, down = map(float, picture.get("viewBox").split())
    assert len(marks) * np.pi * (10.25 * scale) ** 2 < 0.05 * across * down
    assert float(picture.get("width")) > 1000
    order = list(picture)
    assert order.index(marks[-1]) < order.index(parts(picture, "walls")[0])

    titles = "\n".join(mark.findtext("{*}title") for mark in marks)
    assert titles.count("crossing") + sum(map(int, re.findall(r"(\d+) more", titles))) == count
