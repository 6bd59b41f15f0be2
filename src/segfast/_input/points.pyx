"""Turn one point or number into doubles, or say why it cannot be done. This needs no NumPy."""

from cpython.mapping cimport PyMapping_Check
from cpython.number cimport PyIndex_Check, PyNumber_Index
from cpython.object cimport Py_TYPE, PyTypeObject
from cpython.sequence cimport PySequence_Check
from libc.limits cimport LLONG_MAX
from libc.math cimport isfinite

from segfast._core.machine cimport NAN
from segfast._exact.columns cimport (
    BOUNDED_LENGTH, BOUNDED_POINT, DIRECTION, FARTHEST, HIGH_CORNER, LENGTH, LIMIT, RADIUS, SHAPE,
    TARGET, Given, Validity, check_field, count_of, given_kind, is_point, unchecked,
)

from segfast._core.machine import guarded

cdef extern from "Python.h":
    const unsigned long Py_TPFLAGS_MAPPING
    const int Py_sq_length, Py_mp_length
    PyObject *_PyType_Lookup(PyTypeObject *, object)  # unlike hasattr, quick when it finds nothing
    void *PyType_GetSlot(PyTypeObject *, int)
    bint PyType_HasFeature(PyTypeObject *, unsigned long)


cdef str brief(obj):
    cdef str text
    try:
        text = repr(obj)
    except Exception:  # a broken __repr__, or an integer too long to print
        return f"a {type(obj).__name__}"
    return text if len(text) <= 60 else text[:57] + "..."


cdef bint has_length(obj):
    return (PyType_GetSlot(Py_TYPE(obj), Py_sq_length) != NULL
            or PyType_GetSlot(Py_TYPE(obj), Py_mp_length) != NULL)


cdef bint is_mapping(obj):
    return PyType_HasFeature(Py_TYPE(obj), Py_TPFLAGS_MAPPING)


cdef double held_exactly(number, const char *name) except? -1:
    """The number as a double, or a ValueError if that would round it."""
    cdef double value
    try:
        value = float(number)
        if number == value or value != value:
            return value
    except (OverflowError, ValueError):
        pass
    raise ValueError(f"{name.decode()} has {brief(number)}, which no double holds exactly; "
                     "convert it with float() to round it")


cdef double read_any_number(obj, const char *name) except? -1:
    cdef double value
    if read_plain(<PyObject *>obj, &value):
        return value
    if isinstance(obj, int):
        return held_exactly(obj, name)
    if isinstance(obj, float):
        return float_value(<PyObject *>obj)
    kind = type(obj)
    if has_length(obj):
        if getattr(obj, "shape", None) == () and hasattr(obj, "item"):  # an array of no dimensions
            return NAN if getattr(obj, "mask", False) else read_any_number(obj.item(), name)
    elif PyIndex_Check(obj) and hasattr(kind, "denominator"):
        return read_any_number(PyNumber_Index(obj), name)
    elif hasattr(kind, "as_integer_ratio"):
        return held_exactly(obj, name)
    elif isinstance(obj, complex):  # NumPy's has a __float__, and in Python 3.10 no __complex__
        pass
    elif hasattr(kind, "__float__") and not hasattr(kind, "__complex__"):
        return float(obj)
    elif PyIndex_Check(obj):
        return read_any_number(PyNumber_Index(obj), name)
    elif kind.__name__ == "NAType":  # the missing value of pandas
        return NAN
    raise TypeError(f"{name.decode()} needs a real number, not {brief(obj)}")


cdef double read_row_number(obj, const char *name) except? -1:
    try:
        return read_any_number(obj, name)
    except ValueError:
        return NAN


cdef Form form_of(obj) except? NUMBER:
    if isinstance(obj, (str, bytes, bytearray)) or is_mapping(obj):
        return REFUSED
    if has_length(obj):
        if not (PySequence_Check(obj) or PyMapping_Check(obj)):
            return REFUSED
        return ARRAY if _PyType_Lookup(Py_TYPE(obj), "__array__") != NULL else ITEMS
    is_empty = getattr(obj, "is_empty", None) is True  # Shapely raises for an empty point's x
    if not is_empty and hasattr(obj, "x") and hasattr(obj, "y"):
        return ATTRIBUTES
    try:
        return COORDS if hasattr(obj, "coords") else NUMBER
    except NotImplementedError:  # Shapely's polygons and collections
        return NUMBER


cdef double coordinate(item, const char *name) except? -1:
    cdef double value
    if read_plain(<PyObject *>item, &value):
        return value
    if (not isinstance(item, (float, int)) and form_of(item) in (ITEMS, ARRAY, ATTRIBUTES)
            and getattr(item, "shape", None) != ()):
        raise not_one_point(name)
    return read_any_number(item, name)


cdef not_a_point(obj, const char *name):
    return TypeError(f"{name.decode()} must be a point, such as (x, y), not {brief(obj)}")


cdef not_one_point(const char *name):
    return TypeError(f"{name.decode()} must be one point, not an array of points; "
                     "segfast.batch and an index's _many queries take arrays")


cdef double attribute(obj, str axis, const char *name, bint in_row) except? -1:
    item = getattr(obj, axis)
    if callable(item):
        raise TypeError(f"{name.decode()} is a {type(obj).__name__}, whose {axis} is a method; "
                        "pass its numbers, as in (p.x(), p.y())")
    return read_row_number(item, name) if in_row else coordinate(item, name)


cdef int read_attributes(obj, const char *name, bint in_row, Point *p) except -1:
    p.x, p.y = attribute(obj, "x", name, in_row), attribute(obj, "y", name, in_row)
    if not (getattr(obj, "has_z", True) and hasattr(obj, "z")):  # Shapely raises for a missing z
        return 2
    p.z = attribute(obj, "z", name, in_row)
    if hasattr(obj, "w") and attribute(obj, "w", name, in_row) != 1:
        raise ValueError(f"{name.decode()} has w = {brief(obj.w)}, but a point has w = 1; "
                         "pass its x, y and z")
    return 3


cdef bint is_homogeneous(obj, Py_ssize_t size) except -1:
    """Whether an object with items is a 3D point with a w, as Maya's are."""
    return size == 4 and hasattr(obj, "z") and hasattr(obj, "w")


cdef int read_items(obj, Form form, const char *name, Point *p) except -1:
    cdef Py_ssize_t size
    try:
        size = len(obj)
    except TypeError as error:  # an array of no dimensions
        raise not_a_point(obj, name) from error
    if is_homogeneous(obj, size):
        return read_attributes(obj, name, False, p)
    if form == ARRAY and hasattr(obj, "iloc"):  # pandas indexes by label, and this by position
        obj = obj.iloc
    try:
        if size:
            p.x = coordinate(obj[0], name)
        if size != 2 and size != 3:
            raise ValueError(f"{name.decode()} must have length 2 or 3, not {size}")
        p.y = coordinate(obj[1], name)
        if size == 3:
            p.z = coordinate(obj[2], name)
    except LookupError as error:
        raise ValueError(f"{name.decode()} has length {size} but fewer coordinates") from error
    return <int>size


cdef int read_geometry(obj, const char *name, Point *p) except -1:
    from segfast._input.geometries import coordinates_in  # here, to keep `import segfast` instant

    coordinates = coordinates_in(obj, name.decode())
    if not coordinates:
        raise not_a_point(obj, name)
    return read_items(coordinates, ITEMS, name, p)


cdef int read_any_point(obj, const char *name, int dim, Point *p) except -1:
    cdef Form form
    p.z = 0.0
    if type(obj) is list and len(<list>obj) <= 3:
        obj = tuple(<list>obj)
    cdef PyObject *o = <PyObject *>obj
    cdef Py_ssize_t size = tuple_size(o) if is_tuple(o) else 0
    if not (2 <= size <= 3 and read_plain(tuple_item(o, 0), &p.x)
            and read_plain(tuple_item(o, 1), &p.y)
            and (size == 2 or read_plain(tuple_item(o, 2), &p.z))):
        form = form_of(obj)
        if form in (ITEMS, ARRAY):
            size = read_items(obj, form, name, p)
        elif form == ATTRIBUTES:
            size = read_attributes(obj, name, False, p)
        else:
            size = read_geometry(obj, name, p)
    if dim and size != dim:
        raise ValueError(f"{name.decode()} is a {size}D point, but this call needs {dim}D points")
    return <int>size


cdef uint32_t read_mask(mask) except? 0:
    if mask is None:
        return 0xFFFFFFFFU
    if type(mask) is not int:
        if getattr(mask, "shape", None) == () and getattr(mask, "mask", False):
            raise ValueError("mask is a masked value, but must be an integer")
        try:
            mask = PyNumber_Index(mask)
        except TypeError:
            raise TypeError(f"mask must be an integer, not {brief(mask)}") from None
    cdef long long bits
    try:
        bits = mask
    except OverflowError:
        bits = LLONG_MAX
    if bits >> 32 not in (0, -1):  # a negative one is the complement of its ~
        raise ValueError(f"mask must be from 0 to 2**32 - 1, or the ~ of that, not {brief(mask)}")
    return <uint32_t>bits


cdef int refuse_fields(const char *text, Kinds given, int dim, const void *question) except -1:
    cdef Columns columns = Columns(text, given, 0, dim)
    cdef Validity v = unchecked(question)
    cdef const double *field
    cdef Given kind
    cdef int i
    names = text.decode().split()
    for i in range(count_of(columns.given)):
        kind, field = given_kind(columns, i), v.next
        check_field(&v, kind, dim)
        if is_point(kind):
            as_point(as_tuple(dim, v.newer), names[i])
        elif kind in (LENGTH, LIMIT, BOUNDED_LENGTH, RADIUS):
            as_length(field[0], names[i], kind == LIMIT)
        if v.sensible:
            continue
        if kind == DIRECTION:
            raise ValueError(f"{names[i]} must not be zero")
        if kind == RADIUS and field[0] == 0:
            calls = "raycast, or line_of_sight without an axis" if dim == 3 else "raycast or bounce"
            raise ValueError(f"{names[i]} must be positive; for a point use {calls}")
        if kind in (BOUNDED_POINT, BOUNDED_LENGTH, RADIUS):
            given_value = as_tuple(dim, v.newer) if is_point(kind) else field[0]
            raise ValueError(f"{names[i]} must not be beyond {FARTHEST}, or the position could "
                             f"overflow, but is {given_value}")
        if kind == TARGET:
            raise ValueError(f"{names[i]} must differ from {names[i - 1]}, since through=True "
                             "makes it a point of the ray")
        if kind == HIGH_CORNER:
            raise ValueError(
                f"{names[i - 1]} must not exceed {names[i]} on any axis, but {names[i - 1]} is "
                f"{as_tuple(dim, v.older)} and {names[i]} is "
                f"{as_tuple(dim, v.newer)}")
        if kind == SHAPE:
            raise ValueError(f"{names[i - 2]} and {names[i - 1]} are equal, so a ray or line "
                             "through them has no direction")
    return 0


cdef int read_any_shape(obj, const char *name) except -1:
    if isinstance(obj, str):
        if obj == "segment":
            return SEGMENT
        if obj == "ray":
            return RAY
        if obj == "line":
            return LINE
    error = ValueError if isinstance(obj, str) else TypeError
    raise error(f'{name.decode()} must be "segment", "ray" or "line", not {brief(obj)}')


def as_point(obj, str name, int dim=0):
    """A point as a tuple of finite floats."""
    cdef Point p
    cdef bytes label = name.encode()
    point = as_tuple(read_point(obj, label, dim, &p), p)
    if not (isfinite(p.x) and isfinite(p.y) and isfinite(p.z)):
        raise ValueError(f"{name} must be finite, with no NaN or infinity, not {point}")
    return point


def as_point_list(points, str name):
    """Any iterable of points, all of one dimension, as a list of such tuples."""
    if form_of(points) == COORDS:
        points = points.coords
    try:
        if isinstance(points, (str, bytes, bytearray)) or is_mapping(points):
            raise TypeError
        items = iter(points)
    except TypeError:
        raise TypeError(f"{name} must be an iterable of points, not {brief(points)}") from None
    rows = [as_point(item, f"{name}[{i}]") for i, item in enumerate(items)]
    for i, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise ValueError(f"{name}[{i}] is {len(row)}D but {name}[0] is {len(rows[0])}D")
    return rows


def as_number(obj, str name):
    """A finite float."""
    cdef bytes label = name.encode()
    cdef double value = read_number(obj, label)
    if not isfinite(value):
        raise ValueError(f"{name} must be finite, not {value}")
    return value


@guarded
def as_length(obj, str name, bint unbounded=False):
    """A float that is not negative, and finite unless `unbounded`."""
    cdef bytes label = name.encode()
    cdef double value = read_number(obj, label) if unbounded else as_number(obj, name)
    if not value >= 0:
        raise ValueError(f"{name} must not be negative or NaN, but is {value}")
    return value


@guarded
def is_zero(obj):
    """Whether it is a plain zero. If the host flushes subnormals, `== 0` is true of them too."""
    cdef double value
    return read_plain(<PyObject *>obj, &value) and value == 0
