"""What the 3D queries run on: a tree, and the layers of its items."""

cimport cython
from libc.stdint cimport uint32_t

from segfast._core.layers cimport layers_in


@cython.final
cdef class Scene(Subject):
    """`layers` is a contiguous uint32 array that must never change."""

    def __cinit__(self, Tree tree not None, layers, int dim):
        self.tree, self.dim, self.layers, self.data = tree, dim, Memory(layers), &self.solids
        self.volumes = {}
        self.solids = Solids(tree.bvh,
                             layers_in(<const uint32_t *>self.layers.view.buf, tree.bvh.count))
