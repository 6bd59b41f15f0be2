"""Named results: immutable, compared by value, and pickled under their public names.

There are two sorts. An ordinary subclass of `Record` keeps Python objects in its `__slots__`. A
class that results.py declares with `@record` keeps a copy of an answer struct instead, and makes a
Python object only of a field that is read, since making them all would cost more than the geometry:

    Hit:  | object header | dim | index | t | u | point x y z | normal x y z |
                                 '------------ a row of doubles ------------'

Either sort lists its fields in `__match_args__`. A pickle holds the class and the values in that
order, so a new field goes last and needs a default.
"""

cimport cython
from cpython.long cimport PyLong_FromDouble
from cpython.object cimport Py_TYPE, PyObject, PyObject_GenericSetAttr, PyTypeObject
from cpython.ref cimport Py_XDECREF
from libc.math cimport isnan

from segfast._core.machine cimport NAN
from segfast._exact.columns cimport CODE, FOUND_POINT, INDEX, NUMBER, TRUTH, Found, found_width
from segfast._exact.shapes cimport Point
from segfast._input.points cimport as_tuple, read_point

cdef extern from "Python.h":
    ctypedef struct PyType_Slot:
        int slot
        void *pfunc

    ctypedef struct PyType_Spec:
        const char *name
        int basicsize
        int itemsize
        unsigned flags
        PyType_Slot *slots

    ctypedef struct PyHeapTypeObject:
        PyObject *ht_qualname

    const int Py_nb_bool, Py_tp_dealloc
    const unsigned Py_TPFLAGS_DEFAULT, Py_TPFLAGS_IMMUTABLETYPE
    object PyType_FromSpecWithBases(PyType_Spec *spec, object bases)
    object _PyObject_New(PyTypeObject *cls)  # leaves all but the header unset

ENUMERATIONS = ("Contact", "Containment", "Location")  # of codes.py

# The annotations of a field, each with its kind of column and a point's dimension. P_co is a point
# that may be 2D or 3D. Any of them may be followed by " | None", for which an answer has NaN.
cdef dict ANNOTATIONS = {
    "float": (NUMBER, 0),
    "int": (INDEX, 0),
    "bool": (TRUTH, 0),
    "Pair": (FOUND_POINT, 2),
    "Triple": (FOUND_POINT, 3),
    "P_co": (FOUND_POINT, 0),
    **dict.fromkeys(ENUMERATIONS, (CODE, 0)),
}

# This module outlives a purge of sys.modules, so the classes kept here keep their identity.
cdef dict members_of = {}  # an enumeration's members by its name, in order from the code -2
cdef dict declared = {}    # the classes of results.py by name
cdef dict fields_of = {}   # the Fields of each of those classes


def enumeration(str name):
    """The class of that name in codes.py."""
    return type(member(name, 0))


cdef object member(str name, double code):
    members = members_of.get(name)
    if members is None:
        from segfast._calls import codes
        by_value = {int(each): each for each in getattr(codes, name)}
        members = members_of.setdefault(name, tuple([by_value.get(k) for k in range(-2, 4)]))
    return (<tuple>members)[<int>code + 2]


cdef dict dataclass_of = {}  # for each tuple of field names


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
        if fields not in dataclass_of:
            from dataclasses import make_dataclass
            dataclass_of[fields] = make_dataclass("Record", fields, repr=False, frozen=True)
        return getattr(dataclass_of[fields], self.name)


@cython.final
@cython.internal
cdef class FieldsSignature:
    """A record's `__signature__`, so that `help()` names its fields. It loads `inspect` late."""

    def __get__(self, instance, owner):
        if instance is not None or owner.__module__.partition(".")[0] != "segfast":
            raise AttributeError("__signature__")  # a user's subclass may take other arguments
        from inspect import Parameter, Signature
        kind = Parameter.POSITIONAL_OR_KEYWORD
        return Signature([Parameter(field, kind) for field in owner.__match_args__])


cdef class Record:
    """The base of all named results, such as `Hit` and `Move`.

    A record cannot be changed. It compares by value, can be pickled, and works in a `match`
    statement. It is not a tuple and does not unpack, so read its fields by name.

    `_asdict()` gives a new dict of the fields. `asdict`, `fields` and `replace` from `dataclasses`
    work too, and so `pandas.DataFrame` takes a report, `level.Rooms`, or a list of records that
    holds no None. A point then stays a tuple in one column.
    """

    __signature__ = FieldsSignature()
    __dataclass_fields__ = DataclassAttribute("__dataclass_fields__")
    __dataclass_params__ = DataclassAttribute("__dataclass_params__")

    @classmethod
    def __class_getitem__(cls, point):
        """For annotations, such as Hit[tuple[float, float]]."""
        from types import GenericAlias
        return GenericAlias(cls, point)

    @classmethod
    def __get_pydantic_core_schema__(cls, source, handler):
        """Let a pydantic model hold a record as it is."""
        # It would look for a dataclass's annotations, find none, and drop every field.
        return {"type": "is-instance", "cls": cls}

    def __init__(self, *values, **named):
        fields = self.__match_args__
        if named or len(values) != len(fields):
            if len(values) > len(fields) or set(named) != set(fields[len(values):]):
                raise TypeError(f"{type(self).__name__} takes the fields {', '.join(fields)}")
            values += tuple([named[field] for field in fields[len(values):]])
        if self.dim:
            raise AttributeError(f"{type(self).__name__} is immutable")
        cdef int place, dim = 0
        cdef tuple in_row = fields_of.get(type(self))
        for place in range(len(values)):
            if in_row is None:
                PyObject_GenericSetAttr(self, fields[place], values[place])
            else:
                dim = (<Field>in_row[place]).write(self, values[place], dim)
        self.dim = dim or -1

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


(<PyTypeObject *>Record).tp_name = b"segfast.Record"
GenericRecord = Record  # they differ only to type checkers


cdef inline double *row_of(Record record) noexcept:
    return <double *>(<char *><void *>record + sizeof(Record))


@cython.final
@cython.internal
cdef class Field:
    """The descriptor of one field in a record's row of doubles."""

    cdef type owner
    cdef bytes name
    cdef str annotation  # without " | None"
    cdef bint optional
    cdef Found kind
    cdef int dim         # of a point, or 0 for the record's own
    cdef int start       # in the row

    def __init__(self, str name, str annotation, int start):
        self.name, self.start = name.encode(), start
        self.annotation = annotation.removesuffix(" | None")
        self.optional = self.annotation != annotation
        if self.annotation not in ANNOTATIONS:
            raise TypeError(f"{name} must be one of {', '.join(ANNOTATIONS)}, not {annotation}")
        self.kind, self.dim = ANNOTATIONS[self.annotation]

    def __get__(self, record, owner):
        if type(record) is not self.owner:
            if record is None:
                return self
            raise TypeError(f"{self.name.decode()} is a field of {self.owner.__name__}")
        cdef const double *value = row_of(<Record>record) + self.start
        if self.optional and isnan(value[0]):
            return None
        if self.kind == NUMBER:
            return value[0]
        if self.kind == FOUND_POINT:
            return as_tuple((<Record>record).dim, (<const Point *>value)[0])
        if self.kind == INDEX:
            return PyLong_FromDouble(value[0])
        return value[0] > 0 if self.kind == TRUTH else member(self.annotation, value[0])

    def __set__(self, record, value):
        raise AttributeError(f"{self.owner.__name__} is immutable")

    cdef int write(self, Record record, value, int dim) except -1:
        """Store a constructor's argument. Takes and returns the dimension of the points so far."""
        cdef double *target = row_of(record) + self.start
        if self.optional and value is None:
            target[0] = NAN
        elif self.kind == FOUND_POINT:
            return read_point(value, self.name, self.dim or dim, <Point *>target)
        elif self.kind == INDEX:
            target[0] = <Py_ssize_t>value
        else:
            target[0] = enumeration(self.annotation)(value) if self.kind == CODE else value
        return dim


cdef int starts_positive(Record record) noexcept:
    return row_of(record)[0] > 0


cdef void deallocate(PyObject *record) noexcept:
    """A row of doubles refers to nothing, so the default's search for references is skipped."""
    cdef PyTypeObject *cls = record.ob_type
    cls.tp_free(record)
    Py_XDECREF(<PyObject *>cls)


def record(declaration):
    """A decorator that makes a compiled type from a class's name, docstring and annotations.

    If the first field is a code, the record is as truthy as that code. The type is made through
    the C API because a `class` statement has its instances tracked by the garbage collector, which
    makes them slow to create and to free.
    """
    cdef Field field
    cdef int width = 0
    fields = {}
    for name, annotation in declaration.__annotations__.items():
        field = fields[name] = Field(name, annotation, width)
        width += found_width(field.kind, 3)

    cdef PyType_Slot end = PyType_Slot(0, NULL)
    cdef PyType_Slot[3] slots = [PyType_Slot(Py_tp_dealloc, <void *>deallocate), end, end]
    if (<Field>next(iter(fields.values()))).kind == CODE:
        slots[1] = PyType_Slot(Py_nb_bool, <void *>starts_positive)
    cdef bytes public_name = f"segfast.{declaration.__name__}".encode()
    cdef PyType_Spec spec = PyType_Spec(public_name, sizeof(Record) + width * sizeof(double), 0,
                                        Py_TPFLAGS_DEFAULT, &slots[0])
    cls = PyType_FromSpecWithBases(&spec, (Record,))
    cls._public_name = public_name  # Python 3.10 does not copy it
    cls.__module__, cls.__qualname__ = "segfast", declaration.__name__  # as interned strings
    cls.__doc__, cls.__match_args__ = declaration.__doc__, tuple(fields)
    for name, field in fields.items():
        field.owner = cls
        setattr(cls, name, field)
    (<PyTypeObject *>cls).tp_flags |= Py_TPFLAGS_IMMUTABLETYPE
    fields_of[cls] = tuple(fields.values())
    return declared.setdefault(declaration.__name__, cls)


def declared_records():
    """The classes of results.py by name. Loading that module calls `record` for each."""
    __import__("segfast._calls.results")
    return declared


# A dict lookup would add a tenth to a call such as `closest_point`. So classes are cached by the
# address of their interned name, as CPython caches methods. Threads may race for a slot, but each
# entry is one word, is checked before use, and is kept alive by `declared`.
cdef enum:
    CACHE_SLOTS = 61  # a prime, since addresses are multiples of 16

cdef PyHeapTypeObject *cached[CACHE_SLOTS]


cdef inline Record unfilled(str name, int dim):
    cdef size_t slot = <size_t><PyObject *>name % CACHE_SLOTS
    cdef PyHeapTypeObject *cls = cached[slot]
    if cls == NULL or cls.ht_qualname != <PyObject *>name:
        found = declared.get(name) or declared_records()[name]
        cls = cached[slot] = <PyHeapTypeObject *>found
    cdef Record made = <Record>_PyObject_New(<PyTypeObject *>cls)
    made.dim = dim
    return made


cdef inline void fill_row(Record record, int start, const volatile double *values) noexcept:
    """Copy a double at a time. They were just stored so, and a wider load would have to wait."""
    cdef Py_ssize_t i, width = (Py_TYPE(record).tp_basicsize - sizeof(Record)) // sizeof(double)
    for i in range(start, width):
        row_of(record)[i] = values[i - start]


cdef object new_record(str name, int dim, const void *answer):
    cdef Record made = unfilled(name, dim)
    fill_row(made, 0, <const double *>answer)
    return made


cdef object new_indexed_record(str name, int dim, Py_ssize_t index, const void *rest):
    cdef Record made = unfilled(name, dim)
    row_of(made)[0] = index
    fill_row(made, 1, <const double *>rest)
    return made
