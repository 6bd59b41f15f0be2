"""The single call `point_in_polygon`, and the packing of a polygon's edges, which the batch shares.

This is apart from locator.pyx so that it works without NumPy.
"""

from cpython.buffer cimport PyBUF_FORMAT, PyBUF_STRIDES, PyBuffer_Release, PyObject_GetBuffer
from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_FromStringAndSize
from cpython.object cimport Py_TYPE, PyObject
from libc.string cimport memcpy, strcmp

from segfast._calls.records cimport member
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._exact.columns cimport CODE, POINT, Columns, gives, takes
from segfast._exact.shapes cimport Point, Wall, is_finite, start_of, wall_between
from segfast._input.points cimport check, is_tuple, read_plain, read_point, tuple_item, tuple_size
from segfast._planar.locate.crossing cimport containment_of

from segfast._core.machine import guarded
from segfast._input.points import as_point
from segfast._input.rings import read_polygon, ring_name

cdef enum:
    VERTEX_WORK = 64  # to read an engine's vector, for `tick`


cdef inline Wall *edges_in(bytearray data) noexcept:
    return <Wall *>PyByteArray_AS_STRING(data)


cdef inline bint read_pair(PyObject *o, Point *p) noexcept:
    """Read a tuple of two plain numbers, or return False. It cannot raise."""
    return (is_tuple(o) and tuple_size(o) == 2 and read_plain(tuple_item(o, 0), &p.x)
            and read_plain(tuple_item(o, 1), &p.y))


cdef Point read_vertex(vertex, Py_ssize_t number, Py_ssize_t rings, Py_ssize_t row) except *:
    """Read any other point. Its name costs more to make than that, so only a fault gets one."""
    cdef Point p
    try:
        if read_point(vertex, "", 2, &p) and is_finite(2, p):
            return p
    except (TypeError, ValueError):
        pass
    p.x, p.y = as_point(vertex, f"{ring_name('polygon', number, rings)} row {row}", 2)
    return p


cdef inline void join(Wall *edges, Py_ssize_t count) noexcept:
    """Each of a ring's edges holds just its start so far. Join it to the start of the next."""
    cdef Py_ssize_t i
    cdef Point a, b, first = start_of(edges) if count else Point(0.0, 0.0, 0.0)
    for i in range(count):
        a, b = start_of(&edges[i]), start_of(&edges[i + 1]) if i + 1 < count else first
        edges[i] = wall_between(a, b) if a.y <= b.y else wall_between(b, a)


cdef inline bytearray edges_of_points(
    tuple ring, Py_ssize_t number, Py_ssize_t rings, Watch *watch
):
    """`number` and `rings` say which ring of how many this is, for an error's message."""
    cdef bytearray data = PyByteArray_FromStringAndSize(NULL, len(ring) * sizeof(Wall))
    cdef Wall *edges = edges_in(data)
    cdef Point p = Point(0.0, 0.0, 0.0)
    cdef Py_ssize_t row
    for row in range(len(ring)):
        if not (read_pair(tuple_item(<PyObject *>ring, row), &p) and is_finite(2, p)):
            p = read_vertex(ring[row], number, rings, row)
        edges[row].ax, edges[row].ay = p.x, p.y
        tick(watch, VERTEX_WORK)
    join(edges, len(ring))
    return data


cdef bytearray edges_of_array(ring):
    """None unless the ndarray holds finite doubles in the shape (k, 2)."""
    cdef Py_ssize_t row, count = len(ring)
    cdef bytearray data = PyByteArray_FromStringAndSize(NULL, count * sizeof(Wall))
    cdef Wall *edges = edges_in(data)
    cdef Py_buffer view
    cdef const char *x
    PyObject_GetBuffer(ring, &view, PyBUF_STRIDES | PyBUF_FORMAT)
    cdef bint is_good = (view.ndim == 2 and view.shape[0] == count and view.shape[1] == 2
                         and strcmp(view.format, "d") == 0)
    for row in range(count if is_good else 0):
        x = <const char *>view.buf + row * view.strides[0]
        memcpy(&edges[row].ax, x, sizeof(double))
        memcpy(&edges[row].ay, x + view.strides[1], sizeof(double))
        is_good &= is_finite(2, start_of(&edges[row]))
    PyBuffer_Release(&view)
    if not is_good:
        return None
    join(edges, count)
    return data


cpdef bytearray edges_of(polygon):
    """The edges of all rings, as Walls that run upward.

    One ring of tuples, or one array of doubles, is taken as it is. Any other form goes through
    `read_polygon`, which is Python and so takes microseconds.
    """
    cdef Watch watch = lone_watch()
    cdef Point p
    if type(polygon) is list or type(polygon) is tuple:
        points = tuple(polygon)
        if points and read_pair(tuple_item(<PyObject *>points, 0), &p):
            return edges_of_points(points, 0, 1, &watch)
    elif (strcmp(Py_TYPE(polygon).tp_name, "numpy.ndarray") == 0 and polygon.ndim == 2
          and polygon.dtype.char == "d"):
        data = edges_of_array(polygon)
        if data is not None:
            return data
    rings = read_polygon(polygon, "polygon")
    return bytearray().join([
        edges_of_points(ring, k, len(rings), &watch) if type(ring) is tuple
        else edges_of_array(ring)
        for k, ring in enumerate(rings)
    ])


@guarded
def point_in_polygon(p, polygon):
    """Tell whether a 2D point is inside a polygon, on its boundary or outside.

    Each call reads the whole polygon. For many points, use `batch.point_in_polygon`. To ask about
    one polygon again and again, make it a `Region`, which keeps an index of its edges.

    Args:
        p: The point.
        polygon: A ring of points or a list of rings, closed or not and wound either way. A
            Shapely or GeoJSON polygon, a room or a `Region` stands for its rings, and a
            `pygame.Rect` for its four corners.

    Returns:
        A `Containment`, which is truthy inside and on the boundary. It is exact.

    Example:
        >>> from segfast import point_in_polygon
        >>> point_in_polygon((2, 2), [(0, 0), (4, 0), (0, 4)])
        <Containment.BOUNDARY: 1>

    Notes:
        A point is inside if a ray from it crosses the rings an odd number of times. So a ring
        within another is a hole, and rings may cross. A ring without area is only boundary, and
        nothing is in an empty polygon.

        Two likely mistakes are refused. Three or more rings of two points each are really walls:
        `level.rooms` finds what walls enclose, and `Region.from_grid` gives the solid of a tile
        map. Rings of one point each are probably an OpenCV contour: pass `contour[:, 0]`.
    """
    cdef Watch watch = lone_watch()
    cdef Point point
    read_point(p, "p", 2, &point)
    check(Columns("p", takes(POINT), gives(CODE), 2), 2, &point)
    cdef bytearray data = edges_of(polygon)
    return member("Containment",
                  containment_of(edges_in(data), len(data) // sizeof(Wall), point, &watch))


point_in_polygon.__module__ = "segfast"
