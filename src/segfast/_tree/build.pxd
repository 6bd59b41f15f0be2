cimport cython

from segfast._core.buffer cimport Buffer
from segfast._tree.nodes cimport Nodes


@cython.final
cdef class Tree:
    cdef Nodes nodes
    cdef Buffer memory  # of the nodes, with one to spare for aligning them
