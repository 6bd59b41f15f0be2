"""What the 3D queries search: a BVH, and the layers of its items."""

cimport cython
from libc.stdint cimport uint32_t

from segfast._core.arrays cimport items_of
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._core.layers cimport layers_in
from segfast._exact.predicates.solid_hits cimport round_normal
from segfast._exact.shapes cimport Point, Triangle
from segfast._tree.nodes cimport triangle_of

from segfast._core.machine import guarded

cdef enum:
    NORMAL_WORK = 256  # in the rough nanoseconds that `tick` counts; a sliver takes more


@cython.final
cdef class Scene(Subject):
    """`layers` is a contiguous uint32 array that must never change."""

    def __cinit__(self, Tree tree not None, layers, int dim):
        cdef const uint32_t *bits = <const uint32_t *>items_of(layers, sizeof(uint32_t))
        self.tree, self.dim, self.layers, self.volumes = tree, dim, layers, {}
        self.solids = Solids(tree.bvh, layers_in(bits, tree.bvh.count))
        self.data = &self.solids

    @guarded
    def write_normals(self, out):
        """For a mesh: fill a contiguous (m, 3) float64 array with the triangles' unit normals."""
        cdef Point *normals = <Point *>items_of(out, sizeof(double))
        cdef Watch watch = lone_watch()
        cdef Triangle t
        cdef int index
        with nogil:
            for index in range(self.solids.bvh.count):
                t = triangle_of(&self.solids.bvh.mesh, index)
                round_normal(&t, normals + index)
                tick(&watch, NORMAL_WORK)
