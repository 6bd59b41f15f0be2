"""Stand-ins for the points of hosts, and things that only look like points."""

import array
import collections
from types import MappingProxyType, SimpleNamespace

import numpy as np


class Indexed:
    """Like Blender's and pygame's vectors: len() and indexing, but no Sequence."""

    def __init__(self, values, **attributes):
        self.values = values
        vars(self).update(attributes)

    def __len__(self):
        return len(self.values)

    def __getitem__(self, index):
        return self.values[index]


class Coordinate(float):
    pass


def unreal(p):
    return SimpleNamespace(**dict(zip("xyz", p, strict=False)))


def maya(p, w=1.0):
    return Indexed((*p, w), w=w, **vars(unreal(p)))


POINT_TYPES = {
    "list": list,
    "ints": lambda p: tuple(map(int, p)),
    "int and float": lambda p: [int(p[0]), *p[1:]],
    "float subclass": lambda p: tuple(map(Coordinate, p)),
    "numpy scalars": lambda p: (np.float32(p[0]), np.int64(p[1]), *map(np.float64, p[2:])),
    "namedtuple": lambda p: collections.namedtuple("Point", list("xyz"[: len(p)]))(*p),
    "deque": collections.deque,
    "array.array": lambda p: array.array("f", p),
    "float64": np.array,
    "float32": lambda p: np.array(p, np.float32),
    "uint8": lambda p: np.array(p, np.uint8),
    "int64": lambda p: np.array(p, np.int64),
    "byte-swapped": lambda p: np.array(p, np.dtype(float).newbyteorder()),
    "strided": lambda p: np.repeat(p[::-1], 2)[::-2],
    "indexed": Indexed,
    "unreal": unreal,
    "maya": lambda p: maya(p) if len(p) == 3 else p,
}

# Each takes a good point and spoils it.
NOT_POINTS = {
    "None": lambda p: None,
    "number": lambda p: 1.0,
    "object": lambda p: object(),
    "text": lambda p: "123"[: len(p)],
    "bytes": lambda p: b"123"[: len(p)],
    "bytearray": lambda p: bytearray(b"123"[: len(p)]),
    "dict": lambda p: dict(enumerate(p)),
    "mapping": lambda p: MappingProxyType(dict(enumerate(p))),
    "UserDict": lambda p: collections.UserDict(enumerate(p)),
    "set": lambda p: set(range(len(p))),
    "iterator": iter,
    "only x": lambda p: SimpleNamespace(x=1.0),
    "text coordinate": lambda p: (*p[1:], "1"),
    "text attribute": lambda p: unreal((*p[1:], "1")),
    "text array": lambda p: np.array(p).astype(str),
    "None coordinate": lambda p: [None, *p[1:]],
    "complex coordinate": lambda p: (*p[1:], 1j),
    "complex array": lambda p: np.array(p) + 1j,
}
BAD_POINTS = {
    "empty": lambda p: (),
    "length 1": lambda p: [1.0],
    "length 4": lambda p: (1.0, 1.0, 1.0, 1.0),
    "array of 5": lambda p: np.ones(5),
    "rect": lambda p: Indexed((1, 2, 3, 1), x=1, y=2, w=1, h=1),
    "w is not 1": lambda p: maya((1.0, 2.0, 3.0), w=2.0),
    "NaN in a list": lambda p: [*p[1:], np.nan],
    "NaN in an array": lambda p: np.array([*p[1:], np.nan]),
    "infinite attribute": lambda p: unreal((*p[1:], np.inf)),
    "inexact int": lambda p: (*p[1:], 2**53 + 1),
    "inexact negative int": lambda p: (-(2**64) - 1, *p[1:]),
    "huge int": lambda p: (10**400, *p[1:]),
    "inexact numpy int": lambda p: (np.int64(2**63 - 1), *p[1:]),
    "inexact uint64 array": lambda p: np.full(len(p), 2**64 - 1, np.uint64),
}
