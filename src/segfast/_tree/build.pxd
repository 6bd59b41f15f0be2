# The Python object that owns a BVH.

cimport cython

from segfast._core.buffer cimport Buffer
from segfast._tree.nodes cimport Bvh


@cython.final
cdef class Tree:
    cdef Bvh bvh
    cdef Buffer nodes  # with one to spare for aligning them
    cdef void *leaves  # the memory of the facets, or of the fields and ids
    cdef size_t leaf_bytes
    cdef tuple arrays  # that the mesh points into
