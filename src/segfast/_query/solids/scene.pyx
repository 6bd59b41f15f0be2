"""What the 3D queries search: a BVH, and the layers of its items."""

cimport cython
from libc.stdint cimport uint32_t

from segfast._core.arrays cimport items_of
from segfast._core.layers cimport layers_in


@cython.final
cdef class Scene(Subject):
    """`layers` is a contiguous uint32 array that must never change."""

    def __cinit__(self, Tree tree not None, layers, int dim):
        cdef const uint32_t *bits = <const uint32_t *>items_of(layers, sizeof(uint32_t))
        self.tree, self.dim, self.layers, self.volumes = tree, dim, layers, {}
        self.solids = Solids(tree.bvh, layers_in(bits, tree.bvh.count))
        self.data = &self.solids
