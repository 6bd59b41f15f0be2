"""`help()` shows public names, and each public call has its parameters and an example."""

import enum
import inspect
import pydoc
import re

import pytest
from public_names import MODULES, public_names

import segfast
from segfast._core.machine import as_method_of
from segfast._core.publishing import published
from segfast._query.walls.raycast import Raycasts

PUBLIC = public_names()
BASES = segfast.Index, segfast.Record
RESULTS = segfast.Record, enum.Enum, segfast.level.Rooms, segfast.tiled.Map, segfast.tiled.Skipped
CLASSES = [name for name, value in PUBLIC.items() if inspect.isclass(value)]
RECORDS = [name for name in CLASSES if hasattr(PUBLIC[name], "__match_args__")]
CALLS = [
    name
    for name, value in PUBLIC.items()
    if inspect.isroutine(value)
    or (inspect.isclass(value) and value not in BASES and not issubclass(value, RESULTS))
]


def entries(value, section):
    """The names that a section of a docstring describes."""
    found = re.search(rf"^{section}:\n((?: .*\n?)+)", inspect.getdoc(value), re.MULTILINE)
    heads = re.findall(r"^    (\w[\w, ]*):", found[1] if found else "", re.MULTILINE)
    return [name for head in heads for name in re.findall(r"\w+", head)]


def test_the_list_has_all_kinds_of_call():
    wanted = "orient", "Region", "SegmentIndex.raycast", "level.Rooms.locate", "batch.orient"
    assert {f"segfast.{name}" for name in wanted} <= {*CALLS}


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_has_a_docstring(name):
    assert PUBLIC[name].__doc__


@pytest.mark.parametrize("name", CALLS)
def test_a_call_describes_each_parameter_and_has_an_example(name):
    parameters = {*inspect.signature(PUBLIC[name]).parameters} - {"self"}
    assert sorted(entries(PUBLIC[name], "Args")) == sorted(parameters)
    example = PUBLIC[name].__doc__.partition(">>> ")[2]
    assert f"{name.rpartition('.')[2]}(" in example


@pytest.mark.parametrize("name", RECORDS)
def test_a_record_names_its_fields(name):
    record = PUBLIC[name]
    assert tuple(inspect.signature(record).parameters) == record.__match_args__
    assert {*entries(record, "Attributes")} >= {*record.__match_args__}


@pytest.mark.parametrize("name", [*MODULES, *PUBLIC])
def test_help_shows_no_private_name_or_unreadable_default(name):
    text = pydoc.plaintext.document(pydoc.locate(name))
    assert re.findall(r"segfast\._\w+|segfast\.\w+\._\w+|4294967295|\(_[A-Z]\w+", text) == []


@pytest.mark.parametrize("name", ["SegmentIndex", "MeshIndex", "EdgeIndex", "BoxIndex"])
def test_help_lists_all_the_queries_of_an_index_together(name):
    cls = getattr(segfast, name)
    own = pydoc.plaintext.document(cls).partition("Methods defined here")[2].partition("-" * 20)[0]
    assert {"raycast", "raycast_many", "with_layers"} <= {*re.findall(r"\|  (\w+)\(", own)}
    assert cls.__bases__ == (segfast.Index,)


def test_a_subclass_of_a_record_keeps_its_own_signatures():
    class Near(segfast.camera.Shot):
        def __init__(self, position):
            super().__init__(position, 0, 1)

        def __call__(self, zoom):
            return zoom

    assert list(inspect.signature(Near).parameters) == ["position"]
    assert list(inspect.signature(Near((0, 0, 0))).parameters) == ["zoom"]


def test_a_class_that_uses_super_is_not_published():
    class Mine(segfast.Record):
        def _asdict(self):
            return super()._asdict()

    with pytest.raises(TypeError, match="uses super"):
        published(Mine)


def test_a_compiled_method_is_not_given_to_a_class_without_its_fields():
    with pytest.raises(TypeError, match="cannot be a method of Region"):
        as_method_of(segfast.Region, Raycasts.raycast)
