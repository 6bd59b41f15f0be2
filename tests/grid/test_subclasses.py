"""A subclass of SegmentIndex keeps its type and its attributes in every kind of copy."""

import copy
import pickle
from typing import Generic, TypeVar

import pytest

import segfast
from segfast import SegmentIndex

WALLS = [((0, 0), (4, 0)), ((0, 2), (4, 2))]


class Named(SegmentIndex):
    def __init__(self, segments, names):
        super().__init__(segments, layers=[1, 2])
        self.names = names


class Slotted(SegmentIndex):
    __slots__ = ("names", "unset")

    def __init__(self, segments, names):
        super().__init__(segments, layers=[1, 2])
        self.names = names


COPIES = {
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "with_layers": lambda index: index.with_layers([1, 2]),
    **{
        f"pickle {protocol}": lambda index, p=protocol: pickle.loads(pickle.dumps(index, p))
        for protocol in (0, 2, pickle.HIGHEST_PROTOCOL)
    },
}


@pytest.mark.parametrize("how", COPIES)
@pytest.mark.parametrize("subclass", [Named, Slotted])
def test_attributes_are_kept(subclass, how):
    index = subclass(WALLS, ["floor", "shelf"])
    twin = COPIES[how](index)
    assert type(twin) is subclass
    assert twin.names[twin.raycast((1, -1), (0, 1), mask=2).index] == "shelf"
    assert (twin.names is index.names) == (how in ("copy", "with_layers"))
    assert not hasattr(twin, "unset")
    twin.names = None
    assert index.names == ["floor", "shelf"]


@pytest.mark.parametrize("subclass", [Named, Slotted])
def test_with_layers_still_changes_the_copy_alone(subclass):
    index = subclass(WALLS, [])
    twin = index.with_layers([2, 1])
    assert (index.layers.tolist(), twin.layers.tolist()) == ([1, 2], [2, 1])
    assert [each.nearest((1, 1), mask=2).index for each in (index, twin)] == [1, 0]


class GenericWalls(Generic[TypeVar("T")], segfast.SegmentIndex):
    _name = "level"


class GenericMesh(Generic[TypeVar("T")], segfast.MeshIndex):
    _name = "roof"


def test_a_subclass_may_be_generic_and_use_ordinary_private_names():
    roof = GenericMesh([(0, 0, 0), (1, 0, 0), (0, 1, 0)], [(0, 1, 2)])
    for index in GenericWalls([(0, 0, 1, 1)]), roof:
        own = dict.fromkeys(["_fields", "_structure", "_arrays", "_restore", "_items"], "mine")
        vars(index).update(own)
        for other in pickle.loads(pickle.dumps(index)), index.with_layers(2):
            assert (vars(other), repr(other), other.bounds) == (own, repr(index), index.bounds)
