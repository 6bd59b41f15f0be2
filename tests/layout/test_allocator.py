"""Compiled code takes its memory from `_core/memory.pxd`, where tests can count and refuse it."""

import re

import pytest

from support.imports import sources, statements
from support.manual import ROOT

PACKAGE = ROOT / "src" / "segfast"
# Our own `free` has the C library's name, so that one is known by where it is cimported from.
OTHER_ALLOCATOR = re.compile(
    r"""
    \b (?: [mcv]alloc | realloc | aligned_\w*alloc | \w*memalign | _\w+_malloc | alloca | mmap
         | Py(?:Mem|Object)_\w*(?:alloc|New|Resize|Free) ) \b
    | stdlib \b .* \b free \b
    """,
    re.VERBOSE,
)


def other_allocators(text):
    return [line for line, _ in statements(text) if OTHER_ALLOCATOR.search(line)]


@pytest.mark.parametrize(
    "text",
    [
        "from libc.stdlib cimport malloc",
        "from libc.stdlib cimport (\n    qsort,\n    free,\n)",
        "stdlib.free(data)",
        "data = stdlib.calloc(n, 1)",
        "from cpython.mem cimport PyMem_RawMalloc",
        "static void *sf_grow(void *p, size_t n) { return realloc(p, n); }",
    ],
)
def test_each_way_round_it_is_found(text):
    assert other_allocators(text)


def test_only_one_file_names_another_allocator():
    files = [path for path in sources(ROOT / "src") if path.suffix != ".py"]
    texts = {path: path.read_text(encoding="utf-8") for path in files}
    for path in PACKAGE.rglob("*.h"):  # where a # starts no comment
        texts[path] = path.read_text(encoding="utf-8").replace("#", "")
    found = [path for path, text in texts.items() if other_allocators(text)]
    assert found == [PACKAGE / "_core" / "memory.pxd"]
