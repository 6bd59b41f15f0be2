"""A geometry means the same as GeoJSON, through `__geo_interface__`, and as Shapely's own."""

import copy
import math
import re
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest

import segfast
from segfast import SegmentIndex, batch, camera, level

from support import readers
from support.fingerprint import digest
from support.readers import P3, Q3, R3, P, Q, R

needs = pytest.importorskip

SHELL, HOLE = [(0, 0), (9, 0), (9, 7), (1, 8), (0, 0)], [(2, 1), (5, 2), (3, 4), (2, 1)]
ISLE, BEND = [(20, 0), (24, 0), (22, 3), (20, 0)], [(4, -2), (4, 3), (12, 5)]


def geo(kind, coordinates):
    return {"type": kind, "coordinates": coordinates}


def collection(*geometries):
    return {"type": "GeometryCollection", "geometries": list(geometries)}


def feature(geometry):
    return {"type": "Feature", "properties": {}, "geometry": geometry}


def features(*geometries):
    return {"type": "FeatureCollection", "features": list(map(feature, geometries))}


def walls(*lines):
    return [[list(a), list(b)] for line in lines for a, b in pairwise(line)]


def in_shapely(mapping):
    shapely = needs("shapely")
    if mapping["type"] == "GeometryCollection":
        return shapely.GeometryCollection(list(map(in_shapely, mapping["geometries"])))
    return shapely.geometry.shape(mapping)


class Interface:
    def __init__(self, mapping):
        self._mapping = mapping

    @property
    def __geo_interface__(self):
        return self._mapping


def objects(items):
    return np.fromiter(items, object, len(items))


HOSTS = {
    "mapping": copy.deepcopy,
    "property": Interface,
    "attribute": lambda mapping: SimpleNamespace(__geo_interface__=mapping),
    "Feature": feature,
    "Shapely": in_shapely,
    "Feature of Shapely": lambda mapping: feature(in_shapely(mapping)),
}
COLUMNS = {
    "list": list,
    "tuple": tuple,
    "array": objects,
    "Series": lambda items: needs("pandas").Series(objects(items), index=range(len(items))[::-1]),
}
LINE, YARD = geo("LineString", BEND), geo("Polygon", [SHELL, HOLE])
LAND = geo("MultiPolygon", [[SHELL, HOLE], [ISLE]])
# Each geometry, and the lines of each of its members.
WALLS = {
    "LineString": (LINE, [[BEND]]),
    "LinearRing": (geo("LinearRing", ISLE), [[ISLE]]),
    "MultiLineString": (geo("MultiLineString", [BEND, ISLE]), [[BEND], [ISLE]]),
    "Polygon": (YARD, [[SHELL, HOLE]]),
    "unclosed Polygon": (geo("Polygon", [ISLE[:-1]]), [[ISLE]]),
    "MultiPolygon": (LAND, [[SHELL, HOLE], [ISLE]]),
    "nested": (
        collection(collection(LAND), geo("Polygon", []), LINE),
        [[SHELL, HOLE, ISLE], [], [BEND]],
    ),
    "repeated point": (geo("LineString", [P, P, Q]), [[[P, P, Q]]]),
    "empty collection": (collection(), []),
    **{
        f"empty {kind}": (geo(kind, []), [])
        for kind in ("Point", "LineString", "Polygon", "MultiLineString", "MultiPolygon")
    },
}
hosts = pytest.mark.parametrize("host", HOSTS.values(), ids=HOSTS)
columns = pytest.mark.parametrize("column", COLUMNS.values(), ids=COLUMNS)


def refused(error, text):
    return pytest.raises(error, match=re.escape(text))


@hosts
@pytest.mark.parametrize("kind", WALLS)
def test_walls_come_in_the_order_of_the_coordinates(kind, host):
    geometry, members = WALLS[kind]
    expected = [wall for lines in members for wall in walls(*lines)]
    source = [k for k, lines in enumerate(members) for _ in walls(*lines)]
    assert SegmentIndex(host(geometry)).segments.tolist() == expected
    alone = SegmentIndex.from_polylines(host(geometry))
    assert (alone.segments.tolist(), alone.source.tolist()) == (expected, source)
    listed = SegmentIndex.from_polylines([[], host(geometry), [P, Q]], layers=[1, 2, 4])
    assert listed.segments.tolist() == expected + walls([P, Q])
    assert listed.source.tolist() == [1] * len(expected) + [2]
    assert listed.layers.tolist() == [2] * len(expected) + [4]


TOOLS = readers.SEGMENTS | {
    "mend": lambda segments: level.mend(segments, gap=0.5),
    "rooms": lambda segments: level.rooms(segments).segments,
    "chains": level.chains,
    "pairs": readers.INDEX.pairs,
}


@hosts
@pytest.mark.parametrize("tool", TOOLS.values(), ids=TOOLS)
def test_every_tool_takes_a_geometry(tool, host):
    assert digest(tool(host(collection(LAND, LINE)))) == digest(
        tool(walls(SHELL, HOLE, ISLE, BEND))
    )


@hosts
@columns
def test_a_column_of_walls(column, host):
    given = column([host(LINE), host(geo("LineString", [])), host(LAND)])
    expected = walls(BEND, SHELL, HOLE, ISLE)
    assert SegmentIndex(given).segments.tolist() == expected
    index = SegmentIndex.from_polylines(given)
    assert (index.segments.tolist(), index.source.tolist()) == (expected, [0] * 2 + [2] * 10)


@hosts
@columns
def test_geometries_mix_with_plain_rows(column, host):
    rows = [np.array([P, Q]), (*Q, *R), host(YARD), (R, P)]
    expected = walls([P, Q, R], SHELL, HOLE, [R, P])
    assert SegmentIndex(column(rows)).segments.tolist() == expected
    assert SegmentIndex(column(rows[2:])).segments.tolist() == expected[2:]


def test_the_parts_of_a_shapely_geometry_are_a_column():
    assert SegmentIndex(in_shapely(LAND).geoms).segments.tolist() == walls(SHELL, HOLE, ISLE)


def test_features_keep_their_numbers_and_each_has_its_own_closed():
    given = features(None, geo("MultiLineString", [BEND, [P, Q, R]]), LINE)
    index = SegmentIndex.from_polylines(given, closed=[False, True, False])
    assert index.segments.tolist() == walls([*BEND, BEND[0]], [P, Q, R, P], BEND)
    assert index.source.tolist() == [1] * 6 + [2] * 2


class Frame:
    """Like a GeoDataFrame: a table, of which only one column is geometry."""

    ndim = 2

    def __init__(self, *geometries):
        self.__geo_interface__ = features(*geometries)

    def __array__(self, dtype=None, copy=None):
        raise AssertionError("the other columns are no coordinates")


def test_a_table_of_features_is_its_geometry():
    assert SegmentIndex.from_polylines(Frame(LINE, YARD)).source.tolist() == [0] * 2 + [1] * 7
    assert level.outline(Frame(YARD)).source.tolist() == [0] * 7
    for read in readers.ROWS_2D["nearest_many"], readers.ROWS_2D["fit_orthographic"]:
        assert digest(read(lambda rows: Frame(*(geo("Point", p) for p in rows)))) == digest(
            read(list)
        )


def test_a_geodataframe_is_read_by_its_geometry_alone():
    geopandas, shapely = needs("geopandas"), needs("shapely")
    others = {"segments": [1, 2], "outline": [3, 4], "holes": [5, 6]}
    frame = geopandas.GeoDataFrame(others, geometry=[None, in_shapely(YARD)])
    assert SegmentIndex(frame).segments.tolist() == walls(SHELL, HOLE)
    assert level.outline(frame).source.tolist() == [1] * 7
    measured = geopandas.GeoDataFrame(geometry=[shapely.from_wkt("LINESTRING M (0 0 0, 2 0 9)")])
    assert camera.bounding_sphere(measured) == ((1, 0), 1)


@hosts
def test_open_lines_are_not_the_rings_of_a_polygon(host):
    pieces = host(geo("MultiLineString", [SHELL[:2], SHELL[1:4], SHELL[3:]]))
    for call in level.outline, lambda polygon: segfast.point_in_polygon((1, 1), polygon):
        with pytest.raises(ValueError, match=r"open lines.*level\.rooms"):
            call(pieces)


@hosts
def test_the_outline_of_a_boundary_keeps_its_hole(host):
    assert level.outline(host(geo("MultiLineString", [SHELL, HOLE]))) == level.outline(YARD)


@hosts
def test_a_linear_ring_is_closed(host):
    assert SegmentIndex(host(geo("LinearRing", SHELL[:-1]))).segments.tolist() == walls(SHELL)


@hosts
@pytest.mark.parametrize("reader", readers.POINTS)
def test_a_point_is_read_as_its_tuple(reader, host):
    read = readers.POINTS[reader]
    assert digest(read(lambda p: host(geo("Point", p)))) == digest(read(tuple))


ROOMS = level.rooms(walls(SHELL, HOLE))
NOT_POINTS = "from_polylines", "to_svg's polygon"
MANY = {name: read for name, read in readers.ROWS.items() if name not in NOT_POINTS} | {
    "locate_many": lambda host: ROOMS.locate_many(host([P, Q, (3, 2)])),
    "point_in_polygon": lambda host: batch.point_in_polygon(host([P, Q, (3, 2)]), SHELL),
    "MeshIndex": lambda host: segfast.MeshIndex(host([P3, Q3, R3]), [(0, 1, 2)]).vertices,
}


@hosts
@pytest.mark.parametrize("reader", MANY)
def test_many_points_are_read_as_their_rows(reader, host):
    read = MANY[reader]

    def points(rows):
        return [geo("Point", p) for p in rows]

    forms = [
        lambda rows: host(geo("MultiPoint", rows)),
        lambda rows: host(geo("LineString", rows)),
        lambda rows: host(collection(*points(rows))),
        lambda rows: features(*map(host, points(rows))),
        lambda rows: objects(list(map(host, points(rows)))),
    ]
    assert [digest(read(form)) for form in forms] == [digest(read(list))] * len(forms)


@hosts
def test_an_empty_point_is_an_invalid_row_in_its_place(host):
    points = [geo("Point", []), geo("Point", P)]
    for given in list(map(host, points)), host(collection(*points)), features(None, points[1]):
        with pytest.warns(RuntimeWarning):
            assert readers.INDEX.nearest_many(given).index.tolist() == [-1, 0]
    with pytest.raises(TypeError, match="p must be a point"):
        readers.INDEX.nearest(host(points[0]))
    assert len(readers.INDEX.nearest_many(host(geo("MultiPoint", []))).index) == 0


def test_an_empty_point_of_a_multipoint_keeps_its_row():
    points = needs("shapely").from_wkt("MULTIPOINT (EMPTY, (3 7))")
    with pytest.warns(RuntimeWarning):
        assert readers.INDEX.nearest_many(points).index.tolist() == [-1, 0]


@hosts
def test_a_camera_takes_every_vertex_of_any_geometry(host):
    expected = camera.fit_orthographic(SHELL + HOLE + ISLE + BEND + [(-5, 30)])
    parts = [LAND, LINE, geo("Point", (-5, 30))]
    for given in host(collection(*parts)), list(map(host, parts)), map(host, parts):
        assert camera.fit_orthographic(given) == expected
    roof = host(geo("Polygon", [[P3, Q3, R3, P3]]))
    assert camera.bounding_sphere(roof) == camera.bounding_sphere([P3, Q3, R3])


@hosts
def test_a_polygon(host):
    probes, codes = [(8, 1), (4, 3), (3, 2), (22, 1)], [2, 1, 0, 2]
    rings = [host(geo("LineString", ring)) for ring in (SHELL, HOLE, ISLE)]
    for given in host(LAND), host(collection(LAND)), features(host(LAND)), rings:
        assert [segfast.point_in_polygon(p, given) for p in probes] == codes
        assert batch.point_in_polygon(probes, given).tolist() == codes
    assert not segfast.point_in_polygon(P, host(geo("Polygon", [])))
    light = host(geo("Polygon", [ISLE]))
    assert level.to_svg(LINE, polygon=light) == level.to_svg(LINE, polygon=ISLE)
    with refused(ValueError, "polygon must be one ring, without holes, but has 2"):
        level.to_svg(LINE, polygon=host(YARD))


@hosts
@columns
def test_solids(column, host):
    apart, as_one = level.outline([[SHELL, HOLE], ISLE]), level.outline([[SHELL, HOLE, ISLE]])
    isle = geo("Polygon", [ISLE])
    for given in host(LAND), host(collection(YARD, isle)), column([host(YARD), host(isle)]):
        assert digest(level.outline(given)) == digest(apart)
    assert digest(level.outline([host(YARD), ISLE])) == digest(apart)
    assert digest(level.outline(column([host(LAND)]))) == digest(as_one)
    assert digest(level.outline(host(YARD))) == digest(level.outline([[SHELL, HOLE]]))


FLAT = {
    "segments": SegmentIndex,
    "lines[1]": lambda geometry: SegmentIndex.from_polylines([BEND, geometry]),
    "polygon": lambda geometry: segfast.point_in_polygon(P, geometry),
    "polygons[0]": lambda geometry: level.outline([geometry]),
}


@hosts
@pytest.mark.parametrize("name", FLAT)
def test_a_z_is_never_dropped(name, host):
    for line in [P3, Q3, R3, P3], [(*p, 0) for p in ISLE]:
        with refused(ValueError, f"{name} has z coordinates"):
            FLAT[name](host(geo("Polygon", [line])))
    with pytest.raises(ValueError, match="2D"):
        readers.INDEX.nearest_many(host(geo("MultiPoint", [P3, Q3])))


@hosts
def test_a_z_on_only_some_points_is_refused(host):
    with refused(ValueError, "segments[1] has z coordinates"):
        SegmentIndex([host(LINE), host(geo("LineString", [P3, Q3]))])
    with pytest.raises(ValueError, match="segments"):
        SegmentIndex(geo("LineString", [P, Q3]))
    mixed = [host(geo("Point", P)), host(geo("Point", Q3))]
    for read in readers.INDEX.nearest_many, camera.bounding_sphere:
        with pytest.raises(ValueError, match=r"\bp(oints)?\b"):
            read(mixed)


def test_a_measure_is_not_a_z():
    shapely = needs("shapely", "2.1")
    line = shapely.from_wkt("LINESTRING M (3 7 1, 9 2 5)")
    assert SegmentIndex(line).segments.tolist() == walls([P, Q])
    assert camera.bounding_sphere(line) == camera.bounding_sphere([P, Q])
    with pytest.raises(ValueError, match="3D"):
        batch.raycast_plane(line, Q3, R3, P3)


@hosts
def test_what_is_ambiguous_is_refused(host):
    with refused(TypeError, "segments must be lines or polygons, but holds a Point"):
        SegmentIndex(host(collection(LINE, geo("Point", P))))
    with refused(TypeError, "lines[0] must be lines or polygons, but holds a Point"):
        SegmentIndex.from_polylines([host(geo("MultiPoint", [P, Q]))])
    with refused(TypeError, "p must be points, not a Polygon"):
        readers.INDEX.nearest_many(host(YARD))
    with refused(TypeError, "p[1] must be a Point"):
        readers.INDEX.nearest_many(host(collection(geo("Point", P), LINE)))
    with refused(TypeError, "polygon must be one polygon, not a GeometryCollection of 2"):
        segfast.point_in_polygon(P, host(collection(YARD, YARD)))
    with refused(TypeError, "a list stands for the rings of one polygon"):
        segfast.point_in_polygon(P, [host(YARD), host(YARD)])
    with refused(TypeError, "polygon must be a polygon, but holds a Point"):
        segfast.point_in_polygon(P, host(geo("MultiPoint", SHELL)))


def endless(kind, key, wrap):
    mapping = {"type": kind}
    mapping[key] = wrap(mapping)
    return mapping


MALFORMED = {
    "unknown type": geo("Circle", [P]),
    "no coordinates": {"type": "LineString"},
    "no geometry": {"type": "Feature"},
    "null coordinates": geo("LineString", None),
    "text": geo("LineString", "0 0, 1 1"),
    "too flat": geo("MultiPolygon", [P, Q]),
    "too deep": geo("LineString", [SHELL, SHELL]),
    "a member that is a number": collection(7),
    "an interface that is no mapping": Interface(7),
    "a collection within itself": endless("GeometryCollection", "geometries", lambda m: [m]),
    "a feature of itself": endless("Feature", "geometry", lambda m: m),
    "a point of itself": endless("Point", "coordinates", lambda m: [m, m]),
    "a line of itself": endless("LineString", "coordinates", lambda m: [m, m]),
}


@pytest.mark.parametrize("fault", MALFORMED)
def test_a_malformed_geometry_is_refused_by_name(fault):
    calls = [*FLAT.items(), ("p", readers.INDEX.nearest), ("points", camera.bounding_sphere)]
    if fault != "too deep":  # a batch takes any number of axes
        calls.append(("p", readers.INDEX.nearest_many))
    for name, read in calls:
        with pytest.raises((TypeError, ValueError), match=rf"\b{re.escape(name)}\W"):
            read(MALFORMED[fault])


@pytest.mark.parametrize("number", [math.nan, math.inf, 2**53 + 1])
def test_a_bad_number_names_its_geometry(number):
    with refused(ValueError, "segments[1] must be finite, but row 1"):
        SegmentIndex([LINE, geo("LineString", [P, (0, number)])])


def test_shapely_geometries_are_not_asked_one_by_one(monkeypatch):
    shapely = needs("shapely")
    ends = np.random.default_rng(0).random((50, 2, 2))
    lines, points = shapely.linestrings(ends), shapely.points(ends[:, 0])
    boxes = shapely.box(*ends[:, 0].T, *(ends[:, 0] + 1).T)
    for kind in shapely.Point, shapely.LineString, shapely.Polygon:
        for name in "__geo_interface__", "coords", "x", "exterior":
            monkeypatch.setattr(kind, name, property(pytest.fail), raising=False)
    for given in lines, list(lines), shapely.multilinestrings(lines):
        assert np.array_equal(SegmentIndex(given).segments, ends)
        assert np.array_equal(SegmentIndex.from_polylines(given).segments, ends)
    for given in points, list(points), shapely.multipoints(points):
        assert batch.on_segment(given, ends[:, 0], ends[:, 0]).all()
    assert len(level.outline(boxes).segments)


def test_geojson_loads_neither_shapely_nor_numpy(run_python):
    program = f"""
import sys, segfast, segfast.camera
assert segfast.point_in_polygon({geo("Point", (8, 1))}, {feature(LAND)})
assert segfast.camera.bounding_sphere({features(LAND, LINE)})
assert "numpy" not in sys.modules
assert len(segfast.SegmentIndex({LAND})) == 10
assert "shapely" not in sys.modules
"""
    run_python("-c", program)
