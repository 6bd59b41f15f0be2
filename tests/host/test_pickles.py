"""What users store: indexes and results, from this release and from every earlier format."""

import copy
import pickle
import random

import numpy as np
import pytest

import segfast
from segfast import BoxIndex, EdgeIndex, MeshIndex, SegmentIndex, batch, camera, level, mesh, tiled

from support import body_replays, inspection, mesh_tools, moves, navigation, regions, rooms
from support.solids import inputs_of
from support.stored import DATA, load

# A new format adds a file of `stored_values()`.
STORED = sorted(DATA.glob("format*.pickle"))
LINES = [[(0, 0), (8, 0), (8, 6)], [(4, -1), (4, 3)], [(1, 0.125), (1, 5)]]


def doors():
    return SegmentIndex.from_polylines(LINES, layers=[1, 2, 2**31])


def stored_values():
    index, cross = doors(), ((0, 0), (4, 1), (2, -1), (2, 1))
    plane = (0, 0, 1), (1, 0, -2), (0, 0, 0), (0, 0, 1)
    report = level.check(index, gap=0.25)
    values = {
        "polylines": index,
        "segments": SegmentIndex(index.segments),
        "empty": SegmentIndex(np.empty((0, 2, 2))),
        "location": segfast.Location.INSIDE,
        "hit": index.raycast((2, 1), (1, 0)),
        "hits": index.raycast_many((2, 1), [(1, 0), (0, 1)]),
        "nearest": index.nearest((5, 1.5)),
        "nearests": index.nearest_many([(5, 1.5), (99, 0)], max_distance=2),
        "pairs": index.pairs(),
        "report": report,
        "finding": report[0],
        "split": level.split(index),
        "shot": camera.Shot((1.0, 2.0, 3.0), 0.5, 4.0),
        "view": camera.fit_orthographic(LINES[0]),
        "vantage": camera.Vantage((0.0, 1.0, 0.0), camera.Shot((1.0, 2.0, 3.0), 0.5, 4.0), 0.75),
    }
    for module in (segfast, batch):
        values |= {
            f"{module.__name__} intersection": module.intersection(*cross),
            f"{module.__name__} closest": module.closest_point(*cross[:3]),
            f"{module.__name__} approach": module.closest_approach(*cross),
            f"{module.__name__} plane": module.raycast_plane(*plane),
        }
    for module in mesh_tools, moves, body_replays, rooms, regions, navigation, inspection:
        values |= module.stored_values()
    return values | solid_values() | instance_values() | tolerance_values() | map_values()


def tolerance_values():
    vertices, triangles = mesh_tools.CRACK
    return {
        "report with gap": level.check(doors(), gap=0.25),
        "report with tol": mesh.check(vertices, mesh.edges(triangles), tol=0.125),
    }


def map_values():
    yard = DATA / "yard.tmx"
    return {"map": tiled.load(yard, layer="Walls"), "map with skipped": tiled.load(yard)}


def solid_values():
    vertices, ray = [(0, 0, 0), (4, 0, 0), (0, 4, 0), (0, 0, 4)], ((1, 1, 9), (0, 0, -2))
    solid = MeshIndex(vertices, [(0, 2, 1), (1, 2, 3)], layers=[1, 2**31])
    boxes = BoxIndex([(0, 0, 0), (1, 1, 5)], [(2, 2, 2), (3, 3, 6)], layers=[1, 2])
    return {
        "mesh": solid,
        "edges": EdgeIndex(vertices, [(0, 3), (1, 2)], radius=[2, 0.125], layers=[2, 1]),
        "boxes": boxes,
        "flat boxes": BoxIndex([(0, 0)], [(2, 2)]),
        "empty mesh": MeshIndex([], []),
        "no boxes": BoxIndex([], []),
        "containment": segfast.Containment.BOUNDARY,
        "mesh hit": solid.raycast(*ray, mask=1),
        "mesh hits": solid.raycast_many(ray[0], [ray[1], (1, 0, 0)], mask=1),
        "mesh nearest": solid.nearest((1, 1, -3)),
        "mesh nearests": solid.nearest_many([(1, 1, -3)]),
        "box hit": boxes.raycast(*ray),
        "box hits": boxes.raycast_many(ray[0], [ray[1], (1, 0, 0)]),
        "segfast triangle": segfast.raycast_triangle(*ray, *vertices[:3]),
        "segfast.batch triangle": batch.raycast_triangle(*ray, *vertices[:3]),
    }


def instance_values():
    tile = [(0, 0, 0), (4, 0, 0), (0, 4, 0)], [(0, 1, 2)]
    mirror = [(1, 0, 0, 0), (0, 1, 0, 0), (0, 0, -1, 3), (0, 0, 0, 1)]
    boxes = BoxIndex([(0, 0), (4, 1)], [(2, 2), (5, 5)])
    return {
        "meshes": MeshIndex.from_meshes([tile, ([], []), (*tile, mirror)], layers=[1, 4, 2]),
        "circles": EdgeIndex([(1, 0), (1, 5)], [(0, 0), (1, 1)], radius=[2, 0.5], layers=[2, 1]),
        "box nearest": boxes.nearest((3, 6)),
        "boxes within": boxes.within((3, 6), 9),
    }


def contents(value):
    if isinstance(value, tiled.Map):
        parts = [[one.tolist() for one in part] for part in (value.solids, value.lines)]
        points = {name: some.tolist() for name, some in value.points.items()}
        return parts, points, value.skipped or value.walls().tolist()
    if isinstance(value, (MeshIndex, EdgeIndex, BoxIndex)):
        dim = len(value.bounds[0]) if value.bounds else 3
        hits = [value.raycast((1, 1, 9)[-dim:], (0, 0, -2)[-dim:], mask=mask) for mask in (1, 2)]
        arrays = *inputs_of(value), value.layers, np.asarray(getattr(value, "source", None))
        return type(value), [x.tolist() for x in arrays], hits
    if isinstance(value, segfast.Navigator):
        return contents(value.walls), value.radius, value.path((1, 0), (9, 0), mask=1)
    if isinstance(value, segfast.Field):
        return value.goal, value.step((1, 0))
    if not isinstance(value, SegmentIndex):
        return type(value), value
    source = None if value.source is None else value.source.tolist()
    answers = value.pairs(), [value.raycast((2, 1), (1, 0), mask=mask) for mask in (1, 2, 4)]
    return value.segments.tolist(), value.layers.tolist(), source, answers


@pytest.mark.parametrize("name", stored_values())
def test_values_pickle_under_public_names(name):
    value = stored_values()[name]
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
        data = pickle.dumps(value, protocol)
        assert b"segfast._" not in data
        assert contents(pickle.loads(data)) == contents(value)
    assert contents(copy.copy(value)) == contents(copy.deepcopy(value)) == contents(value)


def test_every_released_format_opens():
    assert STORED
    now = stored_values()
    for path in STORED:
        for name, value in load(path.name).items():
            assert contents(value) == contents(now[name]), (path.name, name)


def test_a_stored_report_has_its_tolerance():
    stored = load("format1-tiled.pickle")
    assert (stored["report with gap"].gap, stored["report with tol"].tol) == (0.25, 0.125)


def test_a_pickle_holds_the_input_alone():
    segments = np.random.default_rng(1).random((1000, 2, 2))
    assert len(pickle.dumps(SegmentIndex(segments))) < segments.nbytes + 4 * 1000 + 200


def loaded(state):
    index = SegmentIndex.__new__(SegmentIndex)
    index.__setstate__(state)
    return index


def test_a_later_format_asks_for_an_upgrade():
    with pytest.raises(ValueError, match="format 2; upgrade segfast"):
        loaded((2, "anything"))


@pytest.mark.parametrize("field", [1, 2, 3])
@pytest.mark.parametrize("cut", [1, 4, 8, 32])
def test_a_short_field_is_refused(field, cut):
    state = list(doors().__reduce__()[2])
    state[field] = state[field][:-cut]
    with pytest.raises(ValueError, match="damaged"):
        loaded(tuple(state))


def test_a_changed_byte_is_refused():
    state, rng = doors().__reduce__()[2], random.Random(2)
    for _ in range(300):
        field = rng.randrange(1, 4)
        data = bytearray(state[field])
        data[rng.randrange(len(data))] ^= rng.randrange(1, 256)
        with pytest.raises(ValueError, match="damaged"):
            loaded((*state[:field], bytes(data), *state[field + 1 :]))


@pytest.mark.parametrize("state", [None, (), (1,), (1, None, None, None, 0), (1, "", "", "", "")])
def test_a_state_of_the_wrong_form_is_refused(state):
    with pytest.raises(ValueError, match="damaged"):
        loaded(state)
