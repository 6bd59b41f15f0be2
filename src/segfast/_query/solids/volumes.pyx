"""What `contains` runs on: a mesh as each of a call's masks sees it."""

cimport cython

from segfast._core.buffer cimport release, reserve
from segfast._grid.scene cimport Memory
from segfast._tree.scene cimport Scene


@cython.final
cdef class Volumes(Subject):
    """It holds the scene's parts and not the scene, which holds it."""

    def __cinit__(self, Scene scene not None, tuple windings not None):
        cdef Memory weights, rim
        cdef Py_ssize_t k
        self.windings, self.held = windings, [scene.tree, scene.layers]
        reserve(&self.volumes, len(windings), sizeof(Volume))
        for k, winding in enumerate(windings):
            weights, rim = Memory(winding.weights), Memory(winding.rim)
            self.held += weights, rim
            (<Volume *>self.volumes.data)[k] = Volume(
                scene.solids, winding.mask, <const int8_t *>weights.view.buf,
                <const Point *>rim.view.buf, len(winding.rim), winding.ground_edges,
                winding.is_even_odd)
        self.data = self.volumes.data

    def __dealloc__(self):
        release(&self.volumes)
