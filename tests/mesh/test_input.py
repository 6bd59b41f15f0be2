"""What the mesh tools accept and refuse, and `mesh.edges`."""

import array
import math

import numpy as np
import pytest

from segfast import EdgeIndex, MeshIndex, mesh

from support.mesh_tools import CRACK, scattered

VERTICES, TRIANGLES = map(np.array, CRACK)
EDGES = np.array([(0, 1), (1, 2), (0, 2), (1, 3)])
CALLS = {
    "inspect": (mesh.inspect, TRIANGLES),
    "check": (mesh.check, EDGES),
    "stitch": (mesh.stitch, TRIANGLES),
    "slice": (lambda vertices, faces: mesh.slice(vertices, faces, 0.5, axis=1), TRIANGLES),
}
every_call = pytest.mark.parametrize(("call", "faces"), CALLS.values(), ids=CALLS)


def test_edges_are_distinct_and_sorted():
    _, triangles = scattered(0, 15, 60, 3)
    sides = {(a, b) for corners in triangles.tolist() for a in corners for b in corners if a < b}
    assert mesh.edges(triangles).tolist() == sorted(map(list, sides))
    assert mesh.edges([(2**31 - 2, 0, 0)]).tolist() == [[0, 2**31 - 2]]


@every_call
def test_every_layout_gives_the_same_result(call, faces):
    expected = call(VERTICES.astype(float), faces)
    for vertices, corners in [
        (VERTICES.tolist(), faces.tolist()),
        (VERTICES.astype("f4").ravel(), faces.astype("i4")),
        (
            array.array("f", VERTICES.ravel()),
            np.reshape(array.array("I", faces.ravel()), faces.shape),
        ),
        (np.asfortranarray(VERTICES, ">f8"), np.asfortranarray(faces, "u8")),
        (VERTICES.repeat(2, axis=0)[::2], faces.astype("u1")),
    ]:
        assert call(vertices, corners) == expected


@pytest.mark.parametrize("vertices", [[], np.empty((0, 3)), VERTICES])
def test_empty_input_gives_empty_results(vertices):
    assert mesh.edges([]).shape == (0, 2)
    for report in mesh.check(vertices, [], tol=0.5, max_pairs=0), mesh.inspect(vertices, []):
        assert not report and report.point.shape == (0, 3)
    stitched, walls = mesh.stitch(vertices, []), mesh.slice(vertices, [], 0)
    assert (stitched.triangles.shape, stitched.source.shape) == ((0, 3), (0,))
    assert (walls.segments.shape, walls.source.shape) == ((0, 2, 2), (0,))


@every_call
def test_a_result_keeps_copies(call, faces):
    vertices, corners = VERTICES.astype(float), faces.copy()
    result = call(vertices, corners)
    vertices[:], corners[:] = 0, 0
    assert result == call(VERTICES, faces)


@every_call
@pytest.mark.parametrize("bad", [math.nan, math.inf])
def test_a_vertex_that_is_not_finite_is_named(call, faces, bad):
    vertices = VERTICES.astype(float)
    vertices[4, 1] = bad
    with pytest.raises(ValueError, match="vertices must be finite, but row 4"):
        call(vertices, faces)


@every_call
@pytest.mark.parametrize("bad", [-1, 6, 2**32 + 1])
def test_a_vertex_number_out_of_range_is_named(call, faces, bad):
    faces = faces.astype(np.int64)
    faces[2, 1] = bad
    with pytest.raises(ValueError, match="row 2"):
        call(VERTICES, faces)


@every_call
def test_wrong_shapes_are_refused(call, faces):
    with pytest.raises(ValueError, match="vertices must have shape"):
        call(VERTICES[:, :2], faces)
    with pytest.raises(ValueError, match="must have shape"):
        call(VERTICES, faces.ravel()[1:])


READERS = {
    "edges": (lambda _, triangles: mesh.edges(triangles), "triangles", 3),
    "inspect": (mesh.inspect, "triangles", 3),
    "check": (mesh.check, "edges", 2),
    "stitch": (mesh.stitch, "triangles", 3),
    "slice": (CALLS["slice"][0], "triangles", 3),
    "MeshIndex": (lambda *given: MeshIndex(*given).triangles, "triangles", 3),
    "EdgeIndex": (lambda *given: EdgeIndex(*given).edges, "edges", 2),
}


@pytest.mark.parametrize("corners", [2, 3, 4])
@pytest.mark.parametrize(("call", "name", "width"), READERS.values(), ids=READERS)
def test_flat_vertex_numbers_are_refused_with_the_reshape_to_write(call, name, width, corners):
    """Six faces, such as a cube's quads, come out even in twos and in threes."""
    vertices, faces = scattered(corners, 8, 6, corners)
    flat = faces.ravel()
    for form in flat, flat.tolist(), tuple(flat.tolist()), array.array("I", flat):
        with pytest.raises(ValueError, match=rf"^{name} .*np.reshape\({name}, \(-1, {width}\)\)"):
            call(vertices, form)
        call(vertices.ravel(), np.reshape(form, (-1, width)))
    for empty in [], (), flat[:0], array.array("I"):
        call(vertices, empty)


@pytest.mark.parametrize("quads", [[(0, 1, 2), (0, 1, 2, 3)], np.array([(0, 1, 2, 3)] * 3)])
@pytest.mark.parametrize("call", [call for call, _, width in READERS.values() if width == 3])
def test_quads_are_told_what_to_do(call, quads):
    with pytest.raises(ValueError, match=r"row \d has 4 corners.*into triangles"):
        call(VERTICES, quads)


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("tol", -1, ValueError),
        ("tol", math.nan, ValueError),
        ("tol", math.inf, ValueError),
        ("tol", "1", TypeError),
        ("max_pairs", -1, ValueError),
        ("max_pairs", 1.5, TypeError),
    ],
)
@pytest.mark.parametrize("call", [mesh.inspect, mesh.check, mesh.stitch])
def test_bad_options_are_named(call, name, value, error):
    with pytest.raises(error, match=name):
        call([], [], **{name: value})


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("height", math.nan, ValueError),
        ("height", None, TypeError),
        ("axis", 3, ValueError),
        ("axis", -1, ValueError),
        ("axis", "z", TypeError),
    ],
)
def test_bad_planes_are_named(name, value, error):
    with pytest.raises(error, match=name):
        mesh.slice(*CRACK, **{"height": 0, name: value})
