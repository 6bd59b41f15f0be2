"""Pictures, read back as XML."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest

from segfast import level

from support.families import MAX, TINIEST

ELL = np.array([[(0, 0), (4, 0)], [(0, 0), (0, 2)]], float)
FAULTY = [
    [(0, 0), (20, 0)],
    [(2, -1), (2, 3)],  # crosses the first
    [(6, 0), (6, 3)],  # ends on it
    [(18, 0), (22, 0)],  # overlaps it
    [(10, 2), (10, 2)],
    [(14, 0.25), (14, 3)],  # stops short of it
]


def draw(segments, **options):
    text = level.to_svg(segments, **options)
    assert not re.search(r"\b(nan|inf)\b", text)
    return ElementTree.fromstring(text)


def parts(picture, name):
    return picture.findall(f".//*[@class='{name}']")


def points(text):
    return np.array(re.findall(r"-?\d+\.\d+", text), float).reshape(-1, 2)


def walls(picture):
    return points(" ".join(path.get("d") for path in parts(picture, "walls")[0])).reshape(-1, 2, 2)


def is_inside(picture, pixels):
    size = float(picture.get("width")), float(picture.get("height"))
    return bool(((pixels >= 14) & (pixels <= np.subtract(size, 14))).all())  # room for a mark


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
    picture = draw([], report=level.check([]), polygon=[])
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
    ],
)
def test_bad_input(arguments, error, message):
    with pytest.raises(error, match=message):
        level.to_svg(**{"segments": ELL} | arguments)


def test_a_report_on_a_larger_level_is_refused():
    with pytest.raises(ValueError, match="report names segment 4, but segments has only 2"):
        level.to_svg(ELL, report=level.check(FAULTY))


def test_y_down_mirrors_the_picture():
    up, down = walls(draw(ELL)), walls(draw(ELL, y_down=True))
    assert (down[..., 0] == up[..., 0]).all()
    assert down[1, :, 1].tolist() == up[1, ::-1, 1].tolist() == [24, 400]
