"""The connected components of a graph, by union-find."""

from segfast._core.arrays cimport items_of
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._core.union_find cimport root, unite

from segfast._input.arrays import np

cdef enum:
    LINK_WORK = 16


def components(int count, links):
    """The lowest node that each of `count` nodes is joined to, by an (n, 2) array of links."""
    lowest = np.arange(count, dtype=np.intc)
    links = np.ascontiguousarray(links, np.intc)
    cdef int *parent = <int *>items_of(lowest, sizeof(int))
    cdef const int *ends = <const int *>items_of(links, sizeof(int))
    cdef Py_ssize_t k, n = len(links)
    cdef Watch watch = lone_watch()
    with nogil:
        for k in range(n):
            unite(parent, ends[2 * k], ends[2 * k + 1])
            tick(&watch, LINK_WORK)
        for k in range(count):
            parent[k] = root(parent, <int>k)
    return lowest
