"""Records as dicts and DataFrames, and the rows of those that hold arrays."""

import dataclasses
import pprint

import numpy as np
import pytest

import segfast
from segfast import batch, camera, level, mesh, tiled

WALLS = [(0, 0, 8, 0), (8, 0, 8, 6), (8, 6, 0, 6), (0, 6, 0, 0), (4, -1, 4, 7)]
VERTICES = [(0, 0, 0), (4, 0, 0), (0, 4, 0), (1, 0, 0), (0, -4, 0), (2, 0, 0)]
TRIANGLES = [(0, 1, 2), (3, 0, 4)]
INDEX, MESH = segfast.SegmentIndex(WALLS), segfast.MeshIndex(VERTICES, TRIANGLES)
BOXES = segfast.BoxIndex([(0, 0, 0)], [(2, 2, 1)])
FIELD = segfast.Navigator(WALLS[4:]).toward((6, 1))
DOWN = (0, 0, -1)

# Each takes `segfast` or `batch`, the suffix of an index's method, and 3D points.
CALLS = {
    "Intersection": lambda m, _, p: m.intersection(p[..., :2], (3, 3), (0, 2), (9, 2)),
    "Closest": lambda m, _, p: m.closest_point(p, *VERTICES[:2]),
    "Approach": lambda m, _, p: m.closest_approach(p, *VERTICES[:3]),
    "PlaneHit": lambda m, _, p: m.raycast_plane(p, DOWN, (0, 0, 0), DOWN),
    "TriangleHit": lambda m, _, p: m.raycast_triangle(p, DOWN, *VERTICES[:3]),
    "Hit": lambda _, s, p: getattr(INDEX, "raycast" + s)(p[..., :2], (0, -1)),
    "Nearest": lambda _, s, p: getattr(INDEX, "nearest" + s)(p[..., :2]),
    "Move": lambda _, s, p: getattr(INDEX, "bounce" + s)(p[..., :2], (0, -2)),
    "Step": lambda _, s, p: getattr(FIELD, "step" + s)(p[..., :2]),
    "MeshHit": lambda _, s, p: getattr(MESH, "raycast" + s)(p, DOWN),
    "MeshNearest": lambda _, s, p: getattr(MESH, "nearest" + s)(p),
    "BoxHit": lambda _, s, p: getattr(BOXES, "raycast" + s)(p, DOWN),
    "BoxNearest": lambda _, s, p: getattr(BOXES, "nearest" + s)(p),
}
POINT = np.array([1.0, 1.0, 3.0])
POINTS = np.random.default_rng(0).uniform(-1, 4, (2, 3, 3))  # as many columns as coordinates

REPORTS = [level.check(WALLS), mesh.check(VERTICES, mesh.edges(TRIANGLES))]
REPORTS += [mesh.inspect(VERTICES, TRIANGLES)]
TOOLS = [INDEX.pairs(), level.split(WALLS), mesh.stitch(VERTICES, TRIANGLES)]
BATCHES = [call(batch, "_many", POINTS[0]) for call in CALLS.values()]
SINGLES = [
    *(call(segfast, "", POINT) for call in CALLS.values()),
    *(report[0] for report in REPORTS),
    level.rooms(WALLS)[0],
    segfast.Region.from_grid([[1]]).triangulate(),
    segfast.Navigator(WALLS).path((1, 1), (2, 2)),
    camera.fit_points(VERTICES, DOWN, 1),
    camera.fit_orthographic(VERTICES, DOWN),
    camera.best_view(VERTICES, MESH, 1, directions=[DOWN]),
    tiled.Skipped("Ground", "a reason", 2),
]


def each(records):
    return pytest.mark.parametrize("record", records, ids=lambda record: type(record).__name__)


def test_every_public_record_is_tried():
    public = [
        getattr(m, n) for m in (segfast, batch, camera, level, mesh, tiled) for n in m.__all__
    ]
    tried = {type(record) for record in SINGLES + BATCHES + TOOLS + REPORTS}
    assert {kind for kind in public if hasattr(kind, "__match_args__")} == tried


@each(SINGLES + BATCHES + TOOLS + REPORTS)
def test_a_record_gives_its_fields_by_name(record):
    fields = record._asdict()
    assert type(fields) is dict and tuple(fields) == record.__match_args__
    assert type(record)(**fields) == record
    assert list(dataclasses.asdict(record)) == list(fields)
    assert dataclasses.replace(record) == record
    assert type(record).__name__ in pprint.pformat(record, width=1)


def test_dicts_load_nothing(run_python):
    code = "import sys, segfast; segfast.closest_point((0, 0), (1, 1), (2, 2))._asdict()"
    code += "; print({'numpy', 'pandas', 'dataclasses'} & {*sys.modules})"
    assert run_python("-c", code).strip() == "set()"


@each(SINGLES)
def test_a_list_of_records_is_a_frame(record):
    frame = pytest.importorskip("pandas").DataFrame([record] * 3)
    assert tuple(frame.columns) == record.__match_args__ and len(frame) == 3
    for field, value in dataclasses.asdict(record).items():
        np.testing.assert_equal(frame[field][2], value)


@each(REPORTS)
def test_a_report_is_a_frame(record):
    pandas = pytest.importorskip("pandas")
    assert len(record) > 1
    assert pandas.DataFrame(record).to_dict("records") == [found._asdict() for found in record]
    assert pandas.DataFrame(record[:0]).empty


def test_rooms_are_a_frame():
    frame = pytest.importorskip("pandas").DataFrame(level.rooms(WALLS))
    assert frame["area"].tolist() == [24, 24] and frame["holes"].tolist() == [(), ()]


@each(BATCHES + TOOLS + REPORTS)
def test_columns_are_a_frame(record):
    pandas = pytest.importorskip("pandas")
    full, empty = (pandas.DataFrame(some.as_columns()) for some in (record, record[:0]))
    assert (len(full), len(empty)) == (len(record), 0)
    assert list(full.columns) == list(empty.columns)


@each(BATCHES + TOOLS)
def test_a_frame_of_a_record_of_arrays_says_what_to_call(record):
    with pytest.raises(TypeError, match=r"as_columns\(\)$"):
        pytest.importorskip("pandas").DataFrame(record)


def listed(record):
    return {name: column.tolist() for name, column in record.as_columns().items()}


def test_the_names_and_values_of_columns():
    assert listed(batch.closest_point([[(1, 2, 3)], [(4, 5, 6)]], (0, 7, 8), (8, 7, 8))) == {
        "point_x": [1, 4],
        "point_y": [7, 7],
        "point_z": [8, 8],
        "t": [0.125, 0.5],
        "distance": [50**0.5, 8**0.5],
    }
    ends = {"segments_a_x": [1], "segments_a_y": [2], "segments_b_x": [3], "segments_b_y": [4]}
    pieces = level.split([(1, 2, 3, 4)])
    assert listed(pieces) == listed(pieces[0]) == ends | {"source": [0]}
    corners = {"triangles_a": [3], "triangles_b": [0], "triangles_c": [4], "source": [0]}
    assert listed(mesh.stitch(VERTICES, TRIANGLES[1:])) == corners
    assert list(listed(REPORTS[0])) == ["kind", "first", "second", "point_x", "point_y", "distance"]


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize(
    "index",
    [
        *np.s_[1, -1, np.int8(0), ::-1, :0, ..., None, [1, 0, 1], [True, False]],
        *[(), (1, 2), (..., 0), (slice(None), [2, 0]), ([0, 1], None, [2, 2]), POINTS[..., 0] > 1],
    ],
    ids=str,
)
def test_chosen_rows_are_the_answers_to_those_rows(name, index):
    numbers = np.arange(6).reshape(2, 3)[index]
    chosen = CALLS[name](batch, "_many", POINTS)[index]
    assert chosen == CALLS[name](batch, "_many", POINTS.reshape(6, 3)[numbers])
    assert all(type(array) is np.ndarray for array in chosen._asdict().values())
    assert all(column.shape == (numbers.size,) for column in chosen.as_columns().values())
    if numbers.ndim:
        assert len(chosen) == len(numbers)


def test_a_single_row_has_no_length_but_can_be_filtered():
    for direction, count in ((-1, 0), 0), ((1, 0), 1):
        row = INDEX.raycast_many((-1, 1), direction)
        assert len(row[row.hit]) == count
        with pytest.raises(TypeError, match="single row"):
            len(row)
        with pytest.raises(IndexError):
            row[0]


@each(BATCHES + TOOLS + REPORTS)
def test_filters_and_bad_indexes(record):
    odd = np.arange(len(record)) % 2 == 1
    assert record[odd] == record[1::2] == record[np.flatnonzero(odd)] != record
    for index in len(record), (0, 0), odd[1:], 0.0:
        with pytest.raises(IndexError):
            record[index]
    with pytest.raises(TypeError, match="attribute"):
        record["point"]


@each(BATCHES + TOOLS)
def test_a_record_of_arrays_is_no_sequence(record):
    for some in record[:0], record[:2], record[0]:
        with pytest.raises(ValueError, match="ambiguous"):
            bool(some)
        with pytest.raises(TypeError, match="unpack"):
            _, _ = some
        with pytest.raises(TypeError):
            reversed(some)
        assert np.asarray(some).shape == () and np.asarray(some).item() is some
        assert np.array([some, some], dtype=object).shape == (2,)


@each(BATCHES)
def test_a_record_is_not_taken_for_points(record):
    with pytest.raises(TypeError):
        INDEX.nearest(record[:2])
    for call in INDEX.nearest_many, segfast.SegmentIndex, camera.bounding_sphere, level.outline:
        with pytest.raises(TypeError, match=r"^\w+ is a whole \w+; pass one of its fields"):
            call(record[:2])


@each(REPORTS)
def test_a_report_gains_no_axis(record):
    with pytest.raises(IndexError, match="one axis"):
        record[None]


def test_pydantic_keeps_the_fields_of_a_record():
    pydantic = pytest.importorskip("pydantic")
    model = pydantic.create_model("Model", found=(segfast.Closest, ...))
    found = segfast.closest_point((1, 1), (0, 0), (2, 0))
    assert model(found=found).found is found
    assert model(found=found).model_dump() == {"found": found._asdict()}
    with pytest.raises(pydantic.ValidationError):
        model(found={})
