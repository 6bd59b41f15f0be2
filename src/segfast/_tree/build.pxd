# The Python object that owns a BVH.

cimport cython

from segfast._core.buffer cimport Buffer
from segfast._tree.nodes cimport Bvh


@cython.final
cdef class Tree:
    cdef Bvh bvh
    cdef Buffer memory  # of the nodes, with one to spare for aligning them
