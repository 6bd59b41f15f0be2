"""Named results: immutable, compared by value, and pickled under their public names."""

cimport cython
from cpython.object cimport PyObject_GenericSetAttr, PyTypeObject

from segfast._input.points cimport as_tuple, read_point

# The module outlives a purge of sys.modules, so the enumerations kept here keep their identity.
cdef dict loaded = {}


def enumeration(str name):
    """Location, Contact or Containment."""
    return type(member(name, 0))


cdef object member(str name, double code):
    members = loaded.get(name)
    if members is None:
        from segfast._calls import codes
        by_value = {int(each): each for each in getattr(codes, name)}
        members = loaded.setdefault(name, tuple([by_value.get(k) for k in range(-2, 4)]))
    return (<tuple>members)[<int>code + 2]


cdef dict twins = {}  # a dataclass for each tuple of fields


@cython.final
@cython.internal
cdef class DataclassAttribute:
    """An attribute that marks a dataclass, borrowed from a real one with the owner's fields.

    pandas finds the columns of a list only in dicts, named tuples and dataclasses, and a record is
    to be neither a mapping nor a tuple. `dataclasses` is slow to import, so it loads on first use.
    """

    cdef str name

    def __init__(self, name):
        self.name = name

    def __get__(self, instance, owner):
        fields = owner.__match_args__
        if fields not in twins:
            from dataclasses import make_dataclass
            twins[fields] = make_dataclass("Record", fields, repr=False, frozen=True)
        return getattr(twins[fields], self.name)


cdef class Record:
    """The base of all named results. A subclass lists its fields in `__match_args__`.

    A pickle holds the class and the values in that order, so a new field goes last and needs a
    default.
    """

    __dataclass_fields__ = DataclassAttribute("__dataclass_fields__")
    __dataclass_params__ = DataclassAttribute("__dataclass_params__")

    @classmethod
    def __class_getitem__(cls, point):
        """For annotations, such as Hit[tuple[float, float]]."""
        from types import GenericAlias
        return GenericAlias(cls, point)

    @classmethod
    def __get_pydantic_core_schema__(cls, source, handler):
        """Pydantic would look for a dataclass's annotations, find none, and drop every field."""
        return {"type": "is-instance", "cls": cls}

    def __init__(self, *values, **named):
        fields = self.__match_args__
        if named or len(values) != len(fields):
            if len(values) > len(fields) or set(named) != set(fields[len(values):]):
                raise TypeError(f"{type(self).__name__} takes the fields {', '.join(fields)}")
            values += tuple([named[field] for field in fields[len(values):]])
        if self.dim:
            raise AttributeError(f"{type(self).__name__} is immutable")
        self._fill(values)
        self.dim = self.dim or -1

    cdef _fill(self, tuple values):
        cdef Py_ssize_t place
        for place, field in enumerate(<tuple?>self.__match_args__):
            PyObject_GenericSetAttr(self, field, values[place])

    def _values(self):
        return tuple([getattr(self, field) for field in self.__match_args__])

    def _asdict(self):
        """A new dict of the fields, in their order."""
        return {field: getattr(self, field) for field in self.__match_args__}

    def __setattr__(self, name, value):
        raise AttributeError(f"{type(self).__name__} is immutable")

    def __delattr__(self, name):
        raise AttributeError(f"{type(self).__name__} is immutable")

    def __repr__(self):
        fields = ", ".join([f"{field}={getattr(self, field)!r}" for field in self.__match_args__])
        return f"{type(self).__name__}({fields})"

    def __eq__(self, other):
        return self._values() == other._values() if type(other) is type(self) else NotImplemented

    def __ne__(self, other):
        return not self == other

    def __hash__(self):
        return hash(self._values())

    def __reduce__(self):
        return type(self), self._values()


@cython.final
@cython.no_gc
cdef class Intersection(Record):
    """How two shapes meet. It is falsy without contact, and then all but `kind` are None.

    `t` and `u` locate `point` on the first and the second shape. An overlap runs from `point` to
    `end`, which is None if it is unbounded. For one shared point, `end == point`.
    """

    __match_args__ = ("kind", "point", "end", "t", "u")

    cdef _fill(self, tuple values):
        self.kind, self.point, self.end, self.t, self.u = values

    def __bool__(self):
        return self.kind > 0


@cython.final
cdef class Closest(Record):
    """The closest `point` of a shape, its parameter `t`, and its `distance`."""

    __match_args__ = ("point", "t", "distance")

    cdef _fill(self, tuple values):
        point, self.t, self.distance = values
        self.dim = read_point(point, "point", 0, &self.p)

    @property
    def point(self):
        return as_tuple(self.dim, self.p)


@cython.final
cdef class Approach(Record):
    """The closest points of two shapes, their parameters `t` and `u`, and their `distance`."""

    __match_args__ = ("point_a", "point_b", "t", "u", "distance")

    cdef _fill(self, tuple values):
        a, b, self.t, self.u, self.distance = values
        self.dim = read_point(b, "point_b", read_point(a, "point_a", 0, &self.p), &self.q)

    @property
    def point_a(self):
        return as_tuple(self.dim, self.p)

    @property
    def point_b(self):
        return as_tuple(self.dim, self.q)


@cython.final
cdef class PlaneHit(Record):
    """Where a ray meets a plane: at `point`, after `t` lengths of its direction."""

    __match_args__ = ("t", "point")

    cdef _fill(self, tuple values):
        self.t, point = values
        self.dim = read_point(point, "point", 3, &self.p)

    @property
    def point(self):
        return as_tuple(self.dim, self.p)


@cython.final
cdef class Hit(Record):
    """The first wall or edge on a ray. `t` is on the ray, `u` on it; `normal` faces the ray."""

    __match_args__ = ("index", "t", "u", "point", "normal")

    cdef _fill(self, tuple values):
        self.index, self.t, self.u, point, normal = values
        self.dim = read_point(normal, "normal", read_point(point, "point", 0, &self.p),
                              &self.facing)

    @property
    def point(self):
        return as_tuple(self.dim, self.p)

    @property
    def normal(self):
        return as_tuple(self.dim, self.facing)


@cython.final
cdef class Nearest(Record):
    """The nearest segment, its closest `point`, that point's parameter `t`, and its `distance`."""

    __match_args__ = ("index", "point", "t", "distance")

    cdef _fill(self, tuple values):
        self.index, point, self.t, self.distance = values
        self.dim = read_point(point, "point", 0, &self.p)

    @property
    def point(self):
        return as_tuple(self.dim, self.p)


@cython.final
cdef class Move(Record):
    """Where a body ends its step, and its `motion` as the walls have clipped or reflected it.

    `index` and `normal` are those of the last wall that it touched, or -1 and None.
    """

    __match_args__ = ("position", "motion", "index", "normal")

    cdef _fill(self, tuple values):
        position, motion, self.index, normal = values
        self.dim = read_point(position, "position", 2, &self.p)
        read_point(motion, "motion", 2, &self.going)
        if self.index >= 0:
            read_point(normal, "normal", 2, &self.facing)

    @property
    def position(self):
        return as_tuple(2, self.p)

    @property
    def motion(self):
        return as_tuple(2, self.going)

    @property
    def normal(self):
        return as_tuple(2, self.facing) if self.index >= 0 else None


@cython.final
cdef class TriangleHit(Record):
    """Where a ray meets a triangle: at `point` = a + u (b - a) + v (c - a), which is at `t`."""

    __match_args__ = ("t", "u", "v", "point")

    cdef _fill(self, tuple values):
        self.t, self.u, self.v, point = values
        self.dim = read_point(point, "point", 3, &self.p)

    @property
    def point(self):
        return as_tuple(self.dim, self.p)


@cython.final
cdef class MeshHit(Record):
    """The first triangle on a ray, as in a TriangleHit. The unit `normal` faces the ray."""

    __match_args__ = ("index", "t", "u", "v", "point", "normal")

    cdef _fill(self, tuple values):
        self.index, self.t, self.u, self.v, point, normal = values
        self.dim = read_point(point, "point", 3, &self.p)
        read_point(normal, "normal", self.dim, &self.facing)

    @property
    def point(self):
        return as_tuple(self.dim, self.p)

    @property
    def normal(self):
        return as_tuple(self.dim, self.facing)


@cython.final
cdef class MeshNearest(Record):
    """The nearest triangle, its closest `point` = a + u (b - a) + v (c - a), and its `distance`."""

    __match_args__ = ("index", "point", "u", "v", "distance")

    cdef _fill(self, tuple values):
        self.index, point, self.u, self.v, self.distance = values
        self.dim = read_point(point, "point", 3, &self.p)

    @property
    def point(self):
        return as_tuple(self.dim, self.p)


@cython.final
cdef class BoxHit(Record):
    """The first box on a ray, entered at `t` and `point`, by the face with this `normal`."""

    __match_args__ = ("index", "t", "t_exit", "point", "normal")

    cdef _fill(self, tuple values):
        self.index, self.t, self.t_exit, point, normal = values
        self.dim = read_point(point, "point", 0, &self.p)
        read_point(normal, "normal", self.dim, &self.facing)

    @property
    def point(self):
        return as_tuple(self.dim, self.p)

    @property
    def normal(self):
        return as_tuple(self.dim, self.facing)


# A compiled class takes its __module__, and so its name in a pickle, from this string.
(<PyTypeObject *>Intersection).tp_name = "segfast.Intersection"
(<PyTypeObject *>Closest).tp_name = "segfast.Closest"
(<PyTypeObject *>Approach).tp_name = "segfast.Approach"
(<PyTypeObject *>PlaneHit).tp_name = "segfast.PlaneHit"
(<PyTypeObject *>Hit).tp_name = "segfast.Hit"
(<PyTypeObject *>Nearest).tp_name = "segfast.Nearest"
(<PyTypeObject *>Move).tp_name = "segfast.Move"
(<PyTypeObject *>TriangleHit).tp_name = "segfast.TriangleHit"
(<PyTypeObject *>MeshHit).tp_name = "segfast.MeshHit"
(<PyTypeObject *>MeshNearest).tp_name = "segfast.MeshNearest"
(<PyTypeObject *>BoxHit).tp_name = "segfast.BoxHit"
