"""Shapely's table."""

from xml.etree import ElementTree

import numpy as np
import pytest

from segfast import Containment, Location, Region, SegmentIndex, classify_point, level, orient

from support.migration import Table, both_outcomes, near, samples


def library():
    return pytest.importorskip("shapely", "2.1")


TABLE = Table("Shapely", lambda: vars(library()) | {"shapely": library()})


def pairs_of(rng, grid=4):
    for ends in samples(rng, "a b c d", count=300, grid=grid):
        a, b, c, d = ends.values()
        if a != b and c != d:
            yield ends | {"ab": library().LineString([a, b]), "cd": library().LineString([c, d])}


def scene(rng, count=30):
    lines = library().linestrings(rng.uniform(-1, 1, (count, 2, 2)))
    names = {"lines": lines, "multiline": library().multilinestrings(lines)}
    return names | {"tree": library().STRtree(lines), "index": SegmentIndex(lines)}


def assert_same_lines(geometry, segments, tolerance=1e-9):
    drawn = library().multilinestrings(segments)
    assert drawn.length == near(geometry.length, tolerance)
    assert drawn.hausdorff_distance(geometry) <= tolerance


@TABLE.check("ab.intersects(cd)")
def intersects(theirs, ours, rng):
    cases = list(pairs_of(rng))
    assert [ours(**case) for case in cases] == [theirs(**case) for case in cases]
    both_outcomes(ours(**case) for case in cases)
    assert ours(a=(1, 1), b=(1, 1), c=(0, 0), d=(2, 2))


@TABLE.check("ab.intersection(cd)")
def intersection(theirs, ours, rng):
    kinds = set()
    for case in pairs_of(rng):
        shared, found = theirs(**case), ours(**case)
        assert bool(found) != shared.is_empty
        kinds.add(found.kind)
        if found:
            points = [found.point, found.end][: len(shared.coords)]
            assert (found.kind.name == "OVERLAP") == (shared.geom_type == "LineString")
            assert sorted(points) == near(sorted(shared.coords))
    assert len(kinds) >= 4


@TABLE.check("ab.crosses(cd)")
def crosses(theirs, ours, rng):
    for case in pairs_of(rng):
        assert ours(**case) == theirs(**case)


@TABLE.check("ab.overlaps(cd)")
def overlaps(theirs, ours, rng):
    ab = library().LineString([(0, 0), (2, 0)])
    partly = {"a": (0, 0), "b": (2, 0), "c": (1, 0), "d": (3, 0), "ab": ab}
    for case in *pairs_of(rng, 3), partly | {"cd": library().LineString([(1, 0), (3, 0)])}:
        within = case["ab"].covers(case["cd"]) or case["cd"].covers(case["ab"])
        assert ours(**case) == (theirs(**case) or within)


@TABLE.check("ab.covers(p)")
def covers(theirs, ours, rng):
    for case in pairs_of(rng):
        case |= {"p": library().Point(case["c"]), "d": 0.75}
        assert ours(**case) == theirs(**case)
        inside = classify_point(case["p"], case["a"], case["b"]) == Location.INSIDE
        assert inside == case["ab"].contains(case["p"])


@TABLE.check("ab.distance(p)")
def distance_to_a_point(theirs, ours, rng):
    for case in pairs_of(rng, 0):
        case["p"] = library().Point(case["c"])
        assert [ours(**case).distance, ours(**case).t] == near(theirs(**case))


@TABLE.check("ab.distance(cd)")
def distance_to_a_line(theirs, ours, rng):
    for case in pairs_of(rng, 0):
        (distance, line), found = theirs(**case), ours(**case)
        assert found.distance == near(distance)
        assert [found.point_a, found.point_b] == near(line.coords)


@TABLE.check("is_ccw")
def is_ccw(theirs, ours, rng):
    for case in samples(rng, "a b c"):
        assert ours(**case) == theirs(**case)
    assert orient((0, 0), (1, 1), (3, 3)) == 0


@TABLE.check("polygon.covers(p)")
def polygon_covers(theirs, ours, rng):
    polygon = library().box(0, 0, 5, 4) - library().Polygon([(1, 1), (4, 1), (1, 3)])
    x, y = rng.integers(-1, 12, (2, 60)) / 2
    case = {"polygon": polygon, "x": x, "y": y, "points": library().points(x, y)}
    for p in case["points"]:
        (covered, all_covered), (code, codes) = theirs(p=p, **case), ours(p=p, **case)
        assert (bool(code), code == Containment.INSIDE) == (covered, polygon.contains(p))
    assert (codes > 0).tolist() == all_covered.tolist()
    assert set(codes) == set(Containment)


@TABLE.check("shapely.intersects(")
def arrays(theirs, ours, rng):
    a, b, c, d = ends = rng.uniform(-1, 1, (4, 60, 2))
    lines, others = library().linestrings(ends.reshape(2, 2, 60, 2).transpose(0, 2, 1, 3))
    lines[0], a[0] = None, np.nan
    with pytest.warns(RuntimeWarning):
        assert ours(a=a, b=b, c=c, d=d).tolist() == theirs(lines=lines, others=others).tolist()


@TABLE.check("STRtree(lines)")
def building(theirs, ours, rng):
    lines = library().linestrings(rng.uniform(-1, 1, (20, 4, 2)))
    tree, index = theirs(lines=lines), ours(lines=lines)
    for case in pairs_of(rng, 0):
        met = index.source[index.query(case["a"], case["b"])]
        assert set(met) == set(tree.query(case["ab"], predicate="intersects"))
    assert not len(ours(lines=[library().box(0, 0, 3, 3)]).query((1, 1), (2, 2)))


@TABLE.check("tree.query(ab")
def query(theirs, ours, rng):
    names = scene(rng)
    for case in list(pairs_of(rng, 0))[:40]:
        met, start = theirs(**names, **case), library().Point(case["a"])
        way = start.distance(case["ab"].intersection(names["lines"][met]))
        assert ours(**names, **case).tolist() == met[np.argsort(way)].tolist()


@TABLE.check("tree.query(box")
def query_box(theirs, ours, rng):
    names = scene(rng)
    for lo in rng.uniform(-1, 1, (40, 2)):
        case = names | {"lo": lo, "hi": lo + 0.3}
        assert ours(**case).tolist() == sorted(theirs(**case))


@TABLE.check("tree.query(p,")
def within(theirs, ours, rng):
    names = scene(rng) | {"d": 0.2}
    for p in library().points(rng.uniform(-1, 1, (40, 2))):
        assert sorted(ours(**names, p=p).index) == sorted(theirs(**names, p=p))


@TABLE.check("tree.query(lines")
def pairs(theirs, ours, rng):
    case = scene(rng) | {"others": scene(rng)["lines"]}
    (within, between), found = theirs(**case), ours(**case)
    for expected, met in zip([within[:, within[0] < within[1]], between], found, strict=True):
        assert np.c_[met.first, met.second].tolist() == sorted(expected.T.tolist())


@TABLE.check("tree.nearest(p)")
def nearest(theirs, ours, rng):
    case = scene(rng) | {"points": library().points(rng.uniform(-1, 1, (30, 2)))}
    for p in case["points"]:
        (one, many), (found, all_found) = theirs(p=p, **case), ours(p=p, **case)
        assert (found.index, all_found.index.tolist()) == (one, many[1].tolist())


@TABLE.check("is_simple")
def is_simple(theirs, ours, rng):
    cases = [{"multiline": library().multilinestrings([c["ab"], c["cd"]])} for c in pairs_of(rng)]
    assert [ours(**case) for case in cases] == [theirs(**case) for case in cases]
    both_outcomes(ours(**case) for case in cases)
    fork = library().MultiLineString([[(0, 0), (1, 0), (2, 0)], [(1, 0), (1, 1)]])
    assert ours(multiline=fork) and not theirs(multiline=fork)


@TABLE.check("node(multiline)")
def node(theirs, ours, rng):
    case = scene(rng)
    for noded, pieces in zip(theirs(**case), ours(**case), strict=True):
        assert len(pieces.segments) == len(noded.geoms) > len(case["lines"])
        assert_same_lines(noded, pieces.segments)


@TABLE.check("snap(geometry")
def snap(theirs, ours, rng):
    reference = library().box(0, 0, 4, 3).exterior
    geometry = library().LineString(np.array([(0, 0), (4, 3)]) + rng.uniform(-0.01, 0.01, (2, 2)))
    case = {"reference": reference, "geometry": geometry, "d": 0.05}
    assert len(ours(**case).segments) == 5
    assert_same_lines(theirs(**case), ours(**case).segments)


@TABLE.check("polygonize")
def polygonize(theirs, ours, rng):
    case = scene(rng)
    areas = sorted(face.area for face in theirs(**case).geoms)
    assert areas and sorted(room.area for room in ours(**case)) == near(areas)


@TABLE.check("unary_union(polygons)")
def outline(theirs, ours, rng):
    polygons = library().polygons(rng.uniform(-1, 1, (8, 3, 2)))
    assert_same_lines(theirs(polygons=polygons), ours(polygons=polygons).segments)


def solid(rng):
    polygon = library().union_all(library().polygons(rng.uniform(-1, 1, (3, 3, 2))))
    return {"polygon": polygon, "region": Region(polygon)}


def assert_same_solids(geometries, regions, tolerance):
    for geometry, region in zip(geometries, regions, strict=True):
        assert region and (geometry ^ library().geometry.shape(region)).area < tolerance


@TABLE.check("a.difference(b)")
def booleans(theirs, ours, rng):
    a, b = solid(rng)["polygon"], solid(rng)["polygon"]
    case = {"a": a, "b": b, "polygons": [a, b]}
    assert_same_solids(theirs(**case), ours(**case), 1e-9)


@TABLE.check("buffer")
def buffers(theirs, ours, rng):
    polygon = library().Polygon([(0, 0), (4, 0), (3.5, 2), (4, 4), (0, 3)])
    case = scene(rng, 4) | {"polygon": polygon, "region": Region(polygon), "d": 0.1}
    assert_same_solids(theirs(**case), ours(**case), 1e-3)


@TABLE.check("multiline.intersection")
def clipping(theirs, ours, rng):
    case = scene(rng) | solid(rng)
    for lines, parts in zip(theirs(**case), ours(**case), strict=True):
        assert_same_lines(lines, parts.segments)


@TABLE.check("constrained_delaunay")
def triangles(theirs, ours, rng):
    case = solid(rng)
    mesh, expected = ours(**case), library().area(theirs(**case).geoms)
    areas = library().area(library().polygons(mesh.vertices[mesh.triangles]))
    assert sorted(areas) == near(sorted(expected))


@TABLE.check("coverage_union_all")
def tiles(theirs, ours, rng):
    solid = rng.random((6, 8)) < 0.6
    y, x = np.nonzero(solid)
    boundary = theirs(boxes=library().box(x, y, x + 1, y + 1))
    assert_same_lines(boundary, ours(solid=solid))
    assert len(ours(solid=solid)) < len(SegmentIndex(boundary))


@TABLE.check("line_merge")
def chains(theirs, ours, rng):
    path = np.c_[np.arange(40), rng.normal(size=40).cumsum()]
    pieces = library().multilinestrings(rng.permutation(np.stack([path[:-1], path[1:]], axis=1)))
    (chain,), line = ours(multiline=pieces, tol=1), theirs(multiline=pieces, tol=1)
    assert 2 < len(chain) < len(path)
    assert sorted(map(tuple, chain.tolist())) == sorted(line.coords)


@TABLE.check("geometry.svg()")
def svg(theirs, ours, rng):
    geometry = scene(rng)["multiline"]
    assert ElementTree.fromstring(theirs(geometry=geometry)).tag == "g"
    assert ElementTree.fromstring(ours(geometry=geometry)).tag.endswith("}svg")


@TABLE.check("shadow polygon")
def shadows(theirs, ours, rng):
    walls = rng.uniform(-1, 1, (8, 1, 2)) + rng.uniform(-0.2, 0.2, (8, 2, 2))
    lit = library().box(-2, -2, 2, 2)
    for a, b in walls:
        lit -= library().Polygon([a, b, 1e3 * b, 1e3 * a])
    light = library().Polygon(ours(index=SegmentIndex(walls), origin=(0, 0), reach=2))
    assert lit.area < 15 and (lit ^ light).area == near(0)
    assert not level.check(light)


@pytest.mark.parametrize("name", TABLE.checks)
def test_row(name):
    TABLE.run(name)


def test_every_row_has_a_check():
    TABLE.assert_complete()
