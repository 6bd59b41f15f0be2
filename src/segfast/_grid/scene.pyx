"""What the queries run on: a structure, and the layers of its walls."""

cimport cython
from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer

from segfast._core.layers cimport layers_in


@cython.final
cdef class Memory:
    """Holds the buffer of a contiguous array. Typed memoryviews would double a module's size."""

    def __cinit__(self, array):
        PyObject_GetBuffer(array, &self.view, PyBUF_SIMPLE)

    def __dealloc__(self):
        PyBuffer_Release(&self.view)


@cython.final
cdef class Scene(Subject):
    """`layers` is a contiguous uint32 array that must never change, or None for layer 1."""

    def __cinit__(self, Structure structure not None, layers):
        self.structure, self.one_layer, self.data = structure, 1, &self.walls
        self.walls = Walls(<const Grid *>structure.grids.data, structure.walls, structure.count,
                           layers_in(&self.one_layer, 1))
        if layers is not None:
            self.layers = Memory(layers)
            self.walls.layers = layers_in(<const uint32_t *>self.layers.view.buf, structure.count)

    def __len__(self):
        return self.walls.count

    def __sizeof__(self):
        return self.structure.__sizeof__()
