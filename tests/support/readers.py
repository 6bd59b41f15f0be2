"""Every kind of call that reads a point, a list of points or segments.

A reader takes `host`, which turns plain data into a host's object, and returns what the call gave.
"""

import segfast
from segfast import SegmentIndex, batch, camera, level, script

# No point reads the same backwards, and every reader's answer depends on the order.
P, Q, R = (3.0, 7.0), (9.0, 2.0), (1.0, 4.0)
P3, Q3, R3 = (3.0, 7.0, 1.0), (9.0, 2.0, 5.0), (1.0, 4.0, 8.0)
WALLS = [(P, Q), (R, (8.0, 6.0)), ((0.0, 9.0), (12.0, 11.0)), ((6.0, 0.0), (6.0, 3.0))]
INDEX = SegmentIndex(WALLS)
ORIGIN, FAR, ORIGIN3, FAR3 = (0, 0), (10, 1), (0, 0, 0), (10, 1, 2)
AHEAD = (0, 1, 0)


def _ends(host):
    return [(host(a), host(b)) for a, b in WALLS]


# The readers of a list of points are given one as a list of the host's points, too.
ROWS_2D = {
    "batch": lambda host: batch.closest_point(host([P, Q, R]), ORIGIN, FAR),
    "raycast_many": lambda host: INDEX.raycast_many(ORIGIN, host([P, Q, R])),
    "line_of_sight_many": lambda host: INDEX.line_of_sight_many((10, 5), host([P, Q, R])),
    "nearest_many": lambda host: INDEX.nearest_many(host([P, Q, R])),
    "from_polylines": lambda host: SegmentIndex.from_polylines([host([P, Q, R])]).segments,
    "to_svg's polygon": lambda host: level.to_svg(WALLS, polygon=host([P, Q, R])),
    "fit_orthographic": lambda host: camera.fit_orthographic(host([P, Q, R])),
}
ROWS_3D = {
    "3D batch": lambda host: batch.closest_point(host([P3, Q3, R3]), ORIGIN3, FAR3),
    "fit_points": lambda host: camera.fit_points(host([P3, Q3, R3]), AHEAD, 1),
    "3D fit_orthographic": lambda host: camera.fit_orthographic(host([P3, Q3, R3]), AHEAD),
    "bounding_sphere": lambda host: camera.bounding_sphere(host([P3, Q3, R3])),
}
ROWS = ROWS_2D | ROWS_3D

SEGMENTS = {
    "SegmentIndex": lambda segments: SegmentIndex(segments).segments,
    "check": level.check,
    "split": level.split,
    "to_svg": level.to_svg,
}


def _in_lists(readers):
    def all_of(read):
        return lambda host: read(lambda rows: [host(row) for row in rows])

    def after_a_tuple(read):
        return lambda host: read(lambda rows: [rows[0], *map(host, rows[1:])])

    forms = {"a list": all_of, "after a tuple": after_a_tuple}
    return {f"{name}, {how}": forms[how](read) for name, read in readers.items() for how in forms}


POINTS_2D = {
    "single call": lambda host: segfast.closest_point(host(P), ORIGIN, FAR),
    "batch, one point": lambda host: batch.closest_point(host(P), ORIGIN, [FAR, Q]),
    "raycast": lambda host: INDEX.raycast(host(R), host(Q), min_t=0),
    "line_of_sight": lambda host: INDEX.line_of_sight((2, 8), host(P)),
    "nearest": lambda host: INDEX.nearest(host(P)),
    "nearest_many, one point": lambda host: INDEX.nearest_many(host(P)),
    "query": lambda host: INDEX.query(ORIGIN, host(P)),
    "query_box": lambda host: INDEX.query_box(host(R), host(P)),
    "visibility": lambda host: INDEX.visibility(host(P), 20),
    "format_vector": lambda host: script.format_vector(host(P)),
    **_in_lists(ROWS_2D),
    **{name: lambda host, read=read: read(_ends(host)) for name, read in SEGMENTS.items()},
}
POINTS_3D = {
    "3D single call": lambda host: segfast.closest_point(host(P3), ORIGIN3, FAR3),
    "3D batch, one point": lambda host: batch.closest_point(host(P3), ORIGIN3, [FAR3, Q3]),
    "fit_sphere": lambda host: camera.fit_sphere(host(P3), 1, host(Q3), 1),
    **_in_lists(ROWS_3D),
}
POINTS = POINTS_2D | POINTS_3D
