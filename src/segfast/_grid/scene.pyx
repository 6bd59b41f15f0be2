"""What the queries run on: a structure, and the layers of its walls."""

cimport cython

from segfast._core.arrays cimport items_of
from segfast._core.layers cimport layers_in


@cython.final
cdef class Scene(Subject):
    """`layers` is a contiguous uint32 array that must never change, or None for layer 1."""

    def __cinit__(self, Structure structure not None, layers):
        self.structure, self.one_layer, self.data = structure, 1, &self.walls
        self.walls = Walls(<const Grid *>structure.grids.data, structure.walls, structure.count,
                           layers_in(&self.one_layer, 1))
        if layers is not None:
            self.layers = layers
            self.walls.layers = layers_in(<uint32_t *>items_of(layers, sizeof(uint32_t)),
                                          structure.count)

    def __len__(self):
        return self.walls.count
