"""The enums and records that results come in."""

import copy
import enum
import gc
import pickle
import pickletools
import typing

import numpy as np
import pytest

import segfast
from segfast import Contact, Location, batch
from segfast._calls import records, results

from support import oracle
from support.checks import FIELDS, arrays, assert_same
from support.workloads import Variant, replaced, sample_row

MAKERS = {
    "Intersection": Variant("intersection", 2),
    "Closest": Variant("closest_point", 3),
    "Approach": Variant("closest_approach", 3),
    "PlaneHit": Variant("raycast_plane", 3),
    "TriangleHit": Variant("raycast_triangle", 3),
}
each_record = pytest.mark.parametrize("name", MAKERS)


def make(name, module=segfast, **changes):
    variant = MAKERS[name]
    return variant.call(module, replaced(variant, sample_row(variant), **changes))


def assert_pickles_publicly(value):
    strings = [arg for _, arg, _ in pickletools.genops(pickle.dumps(value, 2))]
    assert f"segfast {type(value).__name__}" in strings
    assert not [text for text in strings if "segfast._" in str(text)]


@pytest.mark.parametrize(
    ("codes", "names"),
    [
        (Location, "AFTER BEFORE OFF_LINE START INSIDE END"),
        (Contact, "COLLINEAR PARALLEL MISS CROSS TOUCH OVERLAP"),
    ],
)
def test_codes(codes, names):
    assert issubclass(codes, enum.IntEnum)
    assert {code.name: code for code in codes} == {n: getattr(oracle, n) for n in names.split()}
    for code in codes:
        assert bool(code) is (code > 0)
        assert pickle.loads(pickle.dumps(code)) is code
        assert_pickles_publicly(code)


def test_codes_come_back_as_members():
    assert segfast.classify_point((3, 0), (0, 0), (1, 0)) is Location.AFTER
    assert make("Intersection").kind is Contact.CROSS


@pytest.mark.parametrize(
    ("c", "d", "kind"),
    [
        ((1, -1), (1, 1), Contact.CROSS),
        ((0, 0), (0, 1), Contact.TOUCH),
        ((1, 0), (3, 0), Contact.OVERLAP),
        ((5, -1), (5, 1), Contact.MISS),
        ((0, 1), (2, 1), Contact.PARALLEL),
        ((3, 0), (4, 0), Contact.COLLINEAR),
    ],
)
def test_an_intersection_is_truthy_on_contact(c, d, kind):
    answer = segfast.intersection((0, 0), (2, 0), c, d)
    assert answer.kind is kind
    assert bool(answer) is (kind > 0)
    assert pickle.loads(pickle.dumps(answer)) == answer


def test_hits_at_zero_are_truthy():
    zero, x = (0, 0, 0), (1, 0, 0)
    assert segfast.intersection_point((0, 0), (1, 0), (0, 0), (0, 1))
    assert segfast.closest_point(zero, zero, zero)
    assert segfast.closest_approach(zero, zero, zero, zero)
    assert segfast.raycast_box(zero, x, zero, zero)
    assert segfast.raycast_sphere(zero, x, zero, 0)
    assert segfast.raycast_plane(zero, x, zero, x)


@each_record
def test_records_compare_by_value(name):
    record, cls = make(name), getattr(segfast, name)
    fields = {field: getattr(record, field) for field in FIELDS[name]}
    assert type(record) is cls
    assert record == make(name) == cls(**fields) == cls(*fields.values())
    assert hash(record) == hash(cls(**fields))
    assert record != tuple(fields.values())
    for field, value in fields.items():
        other = tuple(x + 1 for x in value) if isinstance(value, tuple) else type(value)(value + 1)
        assert record != cls(**fields | {field: other})


@each_record
@pytest.mark.parametrize("module", [segfast, batch], ids=["single", "batch"])
def test_records_are_immutable_and_not_tuples(name, module):
    record = make(name, module)
    assert type(record) is getattr(module, name)
    assert not isinstance(record, tuple)
    for field in FIELDS[name]:
        with pytest.raises(AttributeError):
            setattr(record, field, 0)
        with pytest.raises(AttributeError):
            delattr(record, field)


@each_record
def test_repr_shows_every_field(name):
    record = make(name)
    assert repr(record).startswith(f"{name}(")
    for field in FIELDS[name]:
        value = getattr(record, field)
        assert ("CROSS" if field == "kind" else f"{field}={value!r}") in repr(record)


@each_record
def test_records_pickle_and_copy(name):
    record = make(name)
    assert_pickles_publicly(record)
    assert copy.copy(record) == copy.deepcopy(record) == record
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
        assert pickle.loads(pickle.dumps(record, protocol)) == record


@each_record
@pytest.mark.parametrize("shape", [(), (1,), (3,)])
def test_batch_records(name, shape):
    variant = MAKERS[name]
    first = np.broadcast_to(sample_row(variant)[0], (*shape, variant.dim))
    record = make(name, batch, **{variant.arguments[0]: first})
    with pytest.raises((TypeError, ValueError)):
        bool(record)
    assert all(f"{field}=" in repr(record) for field in FIELDS[name])
    data = pickle.dumps(record)
    assert b"segfast._" not in data
    assert_same(arrays(pickle.loads(data)), arrays(record))
    if name in ("Intersection", "PlaneHit"):
        assert isinstance(record.hit, np.ndarray)
        assert_same([record.hit], [np.ones(shape, bool)])


@each_record
def test_batch_records_compare_by_value(name):
    argument = MAKERS[name].arguments[0]
    points = np.array([[0, 1, 0], [9, 9, 9]])[:, : MAKERS[name].dim]  # The second row can miss.
    record, same, other = (make(name, batch, **{argument: points + dx}) for dx in (0, 0, 0.25))
    assert record == same
    assert record != other


@pytest.mark.parametrize("name", records.declared_records())
def test_a_declared_record_is_exported_and_has_a_typed_twin(name):
    cls, twin = getattr(segfast, name), getattr(batch, name)
    assert all(name in module.__all__ for module in (segfast, batch, results))
    assert twin.__match_args__ == cls.__match_args__
    assert typing.get_type_hints(twin).keys() >= {*cls.__match_args__}
    assert not gc.is_tracked(cls.__new__(cls))
    with pytest.raises(TypeError, match="immutable"):
        cls.extra = 1
    with pytest.raises(TypeError, match="base type"):
        type("Subclass", (cls,), {})


def test_a_field_reads_only_its_own_record_and_never_writes():
    hit = segfast.Hit(1, 0.5, 0.25, (1, 2), (0, 1))
    with pytest.raises(TypeError):
        segfast.MeshHit.normal.__get__(hit)
    with pytest.raises(AttributeError, match="immutable"):
        segfast.Hit.t.__set__(hit, 0.0)


@pytest.mark.parametrize(
    ("name", "values", "error"),
    [
        ("Hit", (1.5, 0, 0, (1, 2), (1, 2)), TypeError),
        ("Hit", (1, None, 0, (1, 2), (1, 2)), TypeError),
        ("Hit", (1, 0, 0, (1, 2), (1, 2, 3)), ValueError),
        ("PlaneHit", (0, (1, 2)), ValueError),
        ("Intersection", (9, None, None, None, None), ValueError),
    ],
)
def test_a_constructor_checks_each_field(name, values, error):
    with pytest.raises(error):
        getattr(segfast, name)(*values)


def test_a_declaration_with_an_unknown_annotation_is_refused():
    with pytest.raises(TypeError, match=r"label must be one of float, .*, not str"):
        records.record(type("Labelled", (), {"__annotations__": {"label": "str"}}))


def test_records_load_on_first_use_and_without_typing(run_python):
    code = """if True:
        import sys
        before = {*sys.modules}
        import segfast
        print("segfast._calls.results" in sys.modules)
        print(type(segfast.closest_point((0, 0), (1, 1), (2, 2))) is segfast.Closest)
        print({"enum", "typing"} & {*sys.modules} - before)
    """
    assert run_python("-c", code).split() == ["False", "True", "set()"]
