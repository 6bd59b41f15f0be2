cimport cython

from segfast._calls.batch.job cimport Subject
from segfast._core.layers cimport Layers
from segfast._grid.scene cimport Memory
from segfast._tree.build cimport Tree
from segfast._tree.nodes cimport Bvh

cdef struct Solids:  # all that a query reads
    Bvh tree
    Layers layers


@cython.final
cdef class Scene(Subject):
    cdef readonly Tree tree
    cdef readonly int dim  # of its points, or 0 if it has none to tell by
    cdef readonly dict volumes  # of a mesh, for each mask that `contains` has been given lately
    cdef Memory layers
    cdef Solids solids
