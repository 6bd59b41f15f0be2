"""The single call, and the reading of a polygon's edges, which the batch shares.

This is apart from many.pyx because the batch driver loads NumPy.
"""

from cpython.buffer cimport PyBUF_FORMAT, PyBUF_STRIDES, PyBuffer_Release, PyObject_GetBuffer
from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_FromStringAndSize
from cpython.object cimport Py_TYPE, PyObject
from libc.string cimport memcpy, strcmp

from segfast._calls.records cimport member
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._exact.columns cimport CODE, POINT, Columns, gives, takes
from segfast._exact.shapes cimport Point, Wall, end_of, is_finite, start_of, wall_between
from segfast._input.points cimport check, is_tuple, read_plain, read_point, tuple_item, tuple_size
from segfast._polygon.crossing cimport cross_all

from segfast._core.machine import guarded
from segfast._polygon.reading import as_vertex, plain_rings

cdef enum:
    VERTEX_WORK = 64  # to read an engine's vector


cdef inline Wall *edges_in(bytearray data) noexcept:
    return <Wall *>PyByteArray_AS_STRING(data)


cdef inline bint read_pair(PyObject *o, Point *p) noexcept:
    """Read a tuple of two plain numbers, which needs no care for errors."""
    return (is_tuple(o) and tuple_size(o) == 2 and read_plain(tuple_item(o, 0), &p.x)
            and read_plain(tuple_item(o, 1), &p.y))


cdef bint read_other(vertex, Point *p) except -1:
    try:
        return read_point(vertex, "", 2, p)
    except (TypeError, ValueError):
        return False


cdef void join(Wall *edges, Py_ssize_t count) noexcept:
    """Each of a ring's edges holds just its start so far. Complete them, and turn them upward."""
    cdef Py_ssize_t i
    cdef Point a, b
    if count:
        edges[count - 1].bx, edges[count - 1].by = edges[0].ax, edges[0].ay
    for i in range(count):
        a, b = start_of(&edges[i]), start_of(&edges[i + 1]) if i + 1 < count else end_of(&edges[i])
        edges[i] = wall_between(a, b) if a.y <= b.y else wall_between(b, a)


cdef int read_points(
    tuple ring, Py_ssize_t number, Py_ssize_t rings, Wall *edges, Watch *watch
) except -1:
    cdef Point p = Point(0.0, 0.0, 0.0)
    cdef Py_ssize_t row
    for row in range(len(ring)):
        if not ((read_pair(tuple_item(<PyObject *>ring, row), &p) or read_other(ring[row], &p))
                and is_finite(2, p)):
            p.x, p.y = as_vertex(ring[row], number, rings, row)  # to raise, by name
        edges[row].ax, edges[row].ay = p.x, p.y
        tick(watch, VERTEX_WORK)
    join(edges, len(ring))
    return 0


cdef bint read_array(ring, Wall *edges, Py_ssize_t count) except -1:
    """Read a (count, 2) ndarray, or return False if it is other than that of finite doubles."""
    cdef Py_buffer view
    cdef Py_ssize_t row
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
    if is_good:
        join(edges, count)
    return is_good


cdef inline bytearray room_for(Py_ssize_t count):
    return PyByteArray_FromStringAndSize(NULL, count * sizeof(Wall))


cdef bytearray edges_of_any(polygon, Watch *watch):
    cdef list rings = plain_rings(polygon)
    cdef Py_ssize_t number, count = 0
    for ring in rings:
        count += len(ring)
    cdef bytearray data = room_for(count)
    cdef Wall *edges = edges_in(data)
    for number in range(len(rings)):
        ring = rings[number]
        if type(ring) is tuple:
            read_points(ring, number, len(rings), edges, watch)
        elif not read_array(ring, edges, len(ring)):
            raise SystemError("plain_rings gave a ring that it had not checked")
        edges += <Py_ssize_t>len(ring)
    return data


cpdef bytearray edges_of(polygon):
    """The edges, as crossing.pxd wants them. One ring of tuples or of doubles is read at once."""
    cdef Watch watch = lone_watch()
    cdef bytearray data
    cdef tuple ring
    cdef Py_ssize_t count
    cdef Point p
    if type(polygon) is list or type(polygon) is tuple:
        ring = tuple(polygon)
        if ring and read_pair(tuple_item(<PyObject *>ring, 0), &p):
            data = room_for(len(ring))
            read_points(ring, 0, 1, edges_in(data), &watch)
            return data
    elif (strcmp(Py_TYPE(polygon).tp_name, "numpy.ndarray") == 0 and polygon.ndim == 2
          and polygon.dtype.char == "d"):
        count = len(polygon)
        data = room_for(count)
        if read_array(polygon, edges_in(data), count):
            return data
    return edges_of_any(polygon, &watch)


@guarded
def point_in_polygon(p, polygon):
    """The Containment of the 2D point p: OUTSIDE, on the BOUNDARY or INSIDE. Exact.

    The polygon is a ring of points or a list of rings, closed or not and wound either way, under
    the even-odd rule. A ring without area is only boundary. NaN or infinity is a ValueError.

    >>> segfast.point_in_polygon((2, 2), [(0, 0), (4, 0), (0, 4)])
    <Containment.BOUNDARY: 1>
    """
    cdef Watch watch = lone_watch()
    cdef Point point
    read_point(p, "p", 2, &point)
    check(Columns("p", takes(POINT), gives(CODE), 2), 2, &point)
    cdef bytearray data = edges_of(polygon)
    return member("Containment",
                  cross_all(edges_in(data), len(data) // sizeof(Wall), point, &watch))


point_in_polygon.__module__ = "segfast"
