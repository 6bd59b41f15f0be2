# What the 3D queries search: a BVH, and the layers of its items.

cimport cython

from segfast._calls.batch.job cimport Subject
from segfast._core.layers cimport Layers
from segfast._tree.build cimport Tree
from segfast._tree.nodes cimport Bvh

cdef enum:
    NO_ITEM = -1  # in place of an item's index

cdef struct Solids:  # all that a query reads without the GIL
    Bvh bvh
    Layers layers


@cython.final
cdef class Scene(Subject):
    cdef readonly Tree tree
    cdef readonly int dim  # of its points, or 0 if it has none to tell by
    cdef readonly dict volumes  # of a mesh, for each mask that `contains` has been given lately
    cdef object layers  # the array that `solids` points into
    cdef Solids solids
