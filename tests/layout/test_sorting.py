"""The one sort and the one counting sort, compiled into a module of their own."""

import shutil

import pytest

from support import project
from support.host import alone

pytestmark = [project.can_build, pytest.mark.skipif(not shutil.which("cc"), reason="needs cc")]

MODULE = """
from segfast._core.buckets cimport count_item, lay_out_buckets, new_buckets, next_place
from segfast._core.interrupts cimport Watch, lone_watch
from segfast._core.memory cimport free
from segfast._core.sorting cimport sort

cdef int ask(const void *first, const void *second, void *before) except -1 nogil:
    with gil:
        return (<object>before)((<int *>first)[0], (<int *>second)[0])

def by_comparison(n, before):
    cdef int[3000] items = list(range(3000))
    cdef Watch watch = lone_watch()
    sort(items, n, sizeof(int), ask, <void *>before, &watch)
    return list(items)[:n]

def by_buckets(keys, count):
    cdef int *starts = new_buckets(count)
    for key in keys:
        count_item(starts, key)
    items = [None] * lay_out_buckets(starts, count)
    for item, key in enumerate(keys):
        items[next_place(starts, key)] = item
    groups = [items[starts[k]:starts[k + 1]] for k in range(count)]
    free(starts)
    return groups
"""


def check_both(folder):
    import random
    import sys

    from segfast._core import probes

    from support.host import probing

    sys.path.insert(0, folder)
    from tiny.sorts import by_buckets, by_comparison

    rng = random.Random(1)
    for n in [*range(40), 255, 256, 257, 1025, 3000]:
        keys = [rng.randrange(9) for _ in range(n)]
        stable = sorted(range(n), key=keys.__getitem__)
        assert by_comparison(n, lambda i, j, keys=keys: keys[i] < keys[j]) == stable
        assert by_buckets(keys, 10) == [[i for i in stable if keys[i] == k] for k in range(10)]
        assert sorted(by_comparison(n, lambda i, j: rng.random() < 0.5)) == [*range(n)]

    asked = []
    assert by_comparison(3000, lambda i, j: bool(asked.append(i))) == [*range(3000)]
    assert len(asked) == 2999, "sorted items take one pass"
    with probing(), pytest.raises(ZeroDivisionError):
        by_comparison(3000, lambda i, j: 1 / (i != 2048) < 0)  # raises in the last merge
    assert probes.allocations() == 1 and probes.blocks() == 0


def test_they_are_stable_and_survive_a_bad_comparison(tmp_path, run_python):
    project.make(tmp_path)
    (tmp_path / "src" / "tiny" / "sorts.pyx").write_text(MODULE)
    only_declarations = shutil.ignore_patterns("*.pyx", "*.so", "__pycache__", "avx*")
    shutil.copytree(project.CORE, tmp_path / "src/segfast/_core", ignore=only_declarations)
    (tmp_path / "src" / "segfast" / "__init__.py").touch()
    project.build(tmp_path, command=["build_ext"])
    run_python(*alone(check_both, str(tmp_path / "lib")))
