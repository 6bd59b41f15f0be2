"""A user's program, which typed_examples.py checks but does not run."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
import pandas
import pygame
import shapely
import shapely.geometry
from numpy.typing import NDArray
from typing_extensions import assert_type

import segfast
from segfast import Contact, SegmentIndex, batch, camera, level, mesh

Pair = tuple[float, float]
Triple = tuple[float, float, float]
A, B, C = (0, 0), (4.0, 1.0), (2, -1.5)
UP = (0, 0, 1)


@dataclass
class Spot:
    x: float
    y: float


class Parcel:
    @property
    def __geo_interface__(self) -> dict[str, Any]:
        return {"type": "LineString", "coordinates": [A, B]}


def points(index: SegmentIndex, vector: pygame.Vector2, array: NDArray[np.float32]) -> None:
    spot, place = Spot(1, 2), shapely.Point(1, 2)
    index.line_of_sight(vector, spot)
    index.line_of_sight(place, array)
    index.line_of_sight([Fraction(1, 2), 1], pandas.Series([1.0, 2.0]))
    index.raycast_many(vector, [vector, vector.rotate(90)])
    index.raycast_many(spot, [spot, place, A])
    index.nearest_many(shapely.MultiPoint([A, B]))
    index.nearest_many(pandas.DataFrame({"x": [1], "y": [2]}))
    batch.orient(vector, place, array)
    level.from_grid([[1, 0]], cell=vector, origin=spot)
    level.to_svg(index, labels={"a": vector, "b": spot}, view=(vector, vector))
    camera.fit_points((pygame.Vector3(k) for k in range(3)), pygame.Vector3(UP), 1)
    camera.bounding_sphere(shapely.LineString([A, B]))

    index.nearest("1 2")  # error
    index.nearest([A, B])  # error
    index.nearest(1.0)  # error
    index.nearest_many(None)  # error
    segfast.intersects(A, B, A, C, first="lines")  # error


def walls(vector: pygame.Vector2, polygon: shapely.Polygon) -> None:
    mixed = [[(0, 0), (4, 0)], [(4, 0), (8, 0.5)]]
    feature = {"type": "LineString", "coordinates": [A, B]}
    level.check(SegmentIndex(mixed))
    level.check([(vector, vector), (Spot(0, 0), Spot(1, 1))])
    level.rooms(level.split(shapely.MultiLineString([[A, B]])))
    level.split(polygon)
    SegmentIndex(mixed).pairs(polygon)
    SegmentIndex(mixed).pairs(SegmentIndex(feature))
    level.split(Parcel())
    level.split(feature)
    level.chains([polygon, Parcel(), feature])
    level.outline(shapely.MultiPolygon([polygon]))
    level.outline([polygon, pygame.Rect(0, 0, 1, 1)])
    SegmentIndex.from_polylines(Parcel())

    SegmentIndex(Spot(0, 0))  # error
    level.outline(3)  # error


def dimensions(index: SegmentIndex, edges: segfast.EdgeIndex, boxes: segfast.BoxIndex) -> None:
    if hit := index.raycast(A, B):
        assert_type(hit, segfast.Hit[Pair])
        assert_type(hit.normal, Pair)
        _x, _y, _z = hit.point  # error
        hit.t = 0  # error
    if near := index.nearest(A):
        assert_type(near.point, Pair)
    if pole := edges.raycast(UP, UP):
        _end: Triple = pole.point
    if box := boxes.raycast(A, B):
        _corner: Pair = box.point
    assert_type(index.slide(A, B, 1).position, Pair)
    assert_type(segfast.closest_point(A, B, C).point, Pair)
    assert_type(segfast.closest_approach(UP, UP, UP, UP).point_b, Triple)
    _nearest: Pair = segfast.closest_point(pygame.Vector2(), B, C).point
    assert_type(camera.fit_points([UP], UP, 1).position, Triple)
    assert_type(camera.fit_orthographic([A, B]).center, Pair)
    assert_type(camera.fit_orthographic([UP], UP).center, Triple)
    assert_type(camera.bounding_sphere([A, B]), tuple[Pair, float])
    _any_hit: segfast.Hit | None = index.sweep(A, B, 1)

    print(index.raycast(A, B).point)  # error


def intersections() -> segfast.Intersection:
    if found := segfast.intersection(A, B, A, C):
        assert_type(found.point, Pair)
        assert_type(found.end, Pair)
        assert_type(found.t, float)
    if lines := segfast.intersection(A, B, A, C, first="line", second="line"):
        _x, _y = lines.end  # error
    untested = segfast.intersection(A, B, A, C)
    _x, _y = untested.point  # error
    if untested.kind is Contact.CROSS:
        assert_type(untested.point, Pair)
    match segfast.intersection(A, B, A, C):
        case segfast.Intersection(Contact.TOUCH, (x, _)):
            assert_type(x, float)
    return untested


def tables(index: SegmentIndex, faults: mesh.Report) -> None:
    hits, report, rooms = index.raycast_many(A, [B, C]), level.check(index), level.rooms(index)
    assert_type(hits[hits.hit], batch.Hit)
    assert_type(len(index.pairs()[:2]), int)
    assert_type(report[0].point, Pair)
    assert_type(report[report.distance > 0], level.Report)
    assert_type(faults[0]._asdict(), dict[str, Any])
    pandas.DataFrame(hits.as_columns())
    pandas.DataFrame(report)
    pandas.DataFrame([index.slide(A, B, 1)])
    shapely.geometry.shape(rooms[np.int64(0)])
    shapely.geometry.shape(level.split(index))

    _segments, _source = level.split(index)  # error
