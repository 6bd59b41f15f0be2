# levels: avx2 avx512
# tuning: loops
# The 3D queries that are compiled for each SIMD level, and the classes of their single forms. The
# indexes inherit those, since a wrapper would cost a fifth more.

from libc.stdint cimport int64_t, uint32_t

from segfast._calls.batch.block cimport (
    ROWS, Block, Description, Runner, SearchRow, block_to_round, described, first_rows, mark,
    search, search_by_row, whole_strips,
)
from segfast._calls.batch.driver cimport operation
from segfast._calls.batch.tiers cimport answer_block
from segfast._calls.batch.vector_loop cimport run_tier
from segfast._calls.records cimport member, new_record
from segfast._core.interrupts cimport lone_watch, tick
from segfast._core.lanes cimport lowest_bit, sign_bits
from segfast._core.layers cimport sees
from segfast._core.machine cimport HAS_FMA, INFINITY, Flag, least, most, rarely, select
from segfast._exact.arithmetic cimport exact, fine, rough
from segfast._exact.arithmetic.signs cimport filtering
from segfast._exact.columns cimport (
    CODE, DIRECTION, FOUND_POINT, INDEX, LENGTH, LIMIT, MASK, NUMBER, POINT, TRUTH, Columns, Kinds,
    aims_through, given_kind, gives, takes, through_point, valid,
)
from segfast._exact.kernel cimport CONSTRUCTS, Kernel, Tier, aimed_through, answer_one, kernel
from segfast._exact.min_t cimport counts_after, threshold
from segfast._exact.predicates.solid_hits cimport round_box_hit, round_edge_hit, round_foot
from segfast._exact.predicates.solids cimport (
    is_edge_on, side_of_plane, solid_order, solid_rival_order, solid_span, triangle_blocks,
    triangle_distance_order, triangle_is_within,
)
from segfast._exact.questions cimport EQUAL, LESS, MORE, Order
from segfast._exact.screens.slabs cimport entering_of
from segfast._exact.screens.triangles cimport minus, piercing_of, triangle_distance
from segfast._exact.screens.walls cimport Span, rounded_from, span_of_crossing
from segfast._exact.shapes cimport (
    BOX, TRIANGLE, Item, Point, Ray, Solid, Triangle, is_finite, point_in, same,
)
from segfast._input.points cimport check, read_mask, read_number, read_point
from segfast._query.solids.volumes cimport Volume, Volumes
from segfast._tree.nodes cimport LEAF, Bvh, Leaf, Search, item_in, point_of, same_item, triangle_in
from segfast._tree.offers cimport (
    WAVE, Cast, Wave, half_step, offer_along, offer_along_all, offer_between, offer_in_box,
)
from segfast._tree.scene cimport Scene, Solids

from segfast._core.machine import guarded

include "looks.pxi"
include "raycast.pxi"
include "sight.pxi"
include "nearest.pxi"
include "solid_angle.pxi"
include "contains.pxi"

cdef object NONZERO = "nonzero"  # interned, as literals are


cdef class Queries:
    cdef Scene scene

    @property
    def _scene(self):
        if self.scene is None:
            raise AttributeError(f"this {type(self).__name__} was never given its items")
        return self.scene

    @_scene.setter
    def _scene(self, Scene scene not None):
        self.scene = scene


cdef inline Scene scene_of(Queries index):
    if index.scene is None:
        raise ValueError(f"this {type(index).__name__} was never given its items")
    return index.scene


cdef inline int ask(
    Queries index, Columns columns, SearchRow each, const void *question, void *answer
) except -1:
    """Search for one question, or raise its error. Returns whether it found anything."""
    cdef Runner runner
    cdef Scene scene = scene_of(index)
    runner.watch, runner.columns, runner.subject = lone_watch(), columns, &scene.solids
    check(columns, columns.dim, question)
    return each(&runner, question, answer)


cdef inline int read_nearest(p, max_distance, mask, NearestQuestion *q) except -1:
    q.max_distance, q.mask = read_number(max_distance, "max_distance"), read_mask(mask)
    return read_point(p, "p", 3, &q.p)


cdef inline int read_solid_ray(origin, direction, max_t, mask, int dim, SolidRay *q) except -1:
    q.max_t, q.mask = read_number(max_t, "max_t"), read_mask(mask)
    return read_point(direction, "direction", read_point(origin, "origin", dim, &q.origin),
                      &q.direction)


cdef class MeshQueries(Queries):
    @guarded
    def raycast(
        self, origin, direction, *, min_t=None, max_t=1e999, cull_back=False, mask=4294967295,
        through=False,
    ):
        """The exactly first triangle on a ray, as `raycast_triangle` meets it: a MeshHit, or None.

        With `min_t`, only triangles first met at a greater t count. `cull_back` skips those whose
        corners run clockwise as the ray sees them, or that it meets edge-on. t, u and v are
        correctly rounded, and the point is rounded so that it is never behind the triangle.
        """
        cdef MeshRay q
        cdef MeshAnswer out
        read_point(origin, "origin", 3, &q.origin)
        read_point(direction, "direction", 3, &q.direction)
        q.max_t, q.mask, q.cull_back = read_number(max_t, "max_t"), read_mask(mask), <bint>cull_back
        q.min_t = 0.0 if min_t is None else read_number(min_t, "min_t")
        if not ask(self, mesh_ray_columns(min_t is not None, through), cast_on_mesh, &q, &out):
            return None
        return new_record("MeshHit", 3, &out)

    @guarded
    def line_of_sight(self, a, b, *, mask=4294967295):
        """True unless a triangle has a point strictly between a and b. Exact, both ways."""
        cdef SightQuestion q
        cdef double clear
        read_point(a, "a", 3, &q.a)
        read_point(b, "b", 3, &q.b)
        q.mask = read_mask(mask)
        ask(self, sight_columns(), look_across, &q, &clear)
        return clear > 0

    @guarded
    def nearest(self, p, *, max_distance=1e999, mask=4294967295):
        """The exactly nearest triangle within `max_distance`, correctly rounded, or None."""
        cdef NearestQuestion q
        cdef FootAnswer out
        read_nearest(p, max_distance, mask, &q)
        if not ask(self, nearest_columns(0), seek_nearest, &q, &out):
            return None
        return new_record("MeshNearest", 3, &out)

    @guarded
    def contains(self, p, *, rule="nonzero", mask=4294967295):
        """The Containment of a point: inside where the winding number is at least a half in size.

        The mesh may be open, overlapping, doubled or wound any way, and on a closed one the answer
        is exact. `rule="even_odd"` makes a shell within another a cavity, however it is wound, and
        refuses an open mesh. The first call with each mask studies the mesh.
        """
        cdef ContainsQuestion q
        cdef Runner runner
        cdef double code
        read_point(p, "p", 3, &q.p)
        q.volume = 0
        check(contains_columns(), 3, &q)
        known = None
        if rule is NONZERO and type(mask) is int:
            known = scene_of(self).volumes.get(mask)
        cdef Volumes volumes = self._volumes(read_mask(mask), rule) if known is None else known
        runner.watch, runner.subject = lone_watch(), volumes.data
        locate_in_mesh(&runner, &q, &code)
        return member("Containment", code)


cdef class EdgeQueries(Queries):
    @guarded
    def raycast(self, origin, direction, *, radius=0.0, max_t=1e999, mask=4294967295,
                through=False):
        """The first capsule on a ray, with each edge's radius grown by this one: a Hit, or None.

        Hit or miss is exact, and the first has the least correctly rounded t. `point` is on the
        ray, `u` gives the edge's point nearest to it, and `normal` leads from that point to this.
        """
        cdef SolidRay q
        cdef EdgeAnswer out
        read_solid_ray(origin, direction, max_t, mask, 3, &q)
        q.radius = read_number(radius, "radius")
        if not ask(self, edge_ray_columns(through), cast_on_edges, &q, &out):
            return None
        return new_record("Hit", 3, &out)

    @guarded
    def nearest(self, p, *, max_distance=1e999, mask=4294967295):
        """The exactly nearest edge within `max_distance`, as `closest_point` measures it.

        The radii play no part.
        """
        cdef NearestQuestion q
        cdef ClosestAnswer out
        read_nearest(p, max_distance, mask, &q)
        if not ask(self, nearest_columns(0), seek_nearest_edge, &q, &out):
            return None
        return new_record("Nearest", 3, &out)


cdef class BoxQueries(Queries):
    @guarded
    def raycast(self, origin, direction, *, max_t=1e999, mask=4294967295, through=False):
        """The exactly first box on a ray, as `raycast_box` meets it: a BoxHit, or None.

        `normal` is that of the face entered, on the lowest axis at an edge. From inside or on a
        box, `t` is 0 and the normal is the ray reversed.
        """
        cdef SolidRay q
        cdef BoxAnswer out
        cdef int dim = read_solid_ray(origin, direction, max_t, mask,
                                      0 if self.scene is None else self.scene.dim, &q)
        if not ask(self, box_ray_columns(dim, through), cast_on_boxes, &q, &out):
            return None
        return new_record("BoxHit", dim, &out)
