# From the shortlists that a wave's walk makes in float32 to the candidates that are judged exactly.
# A screen in doubles comes between, which settles nearly all but true ties.

from libc.string cimport memcmp

from segfast._calls.batch.block cimport Runner
from segfast._core.machine cimport least, most, prefetch
from segfast._exact.arithmetic.bound cimport U
from segfast._exact.screens.slabs cimport times_in_box
from segfast._exact.screens.triangles cimport box_of, minus, passes_by, piercing_of
from segfast._exact.screens.walls cimport Crossing, Span
from segfast._exact.shapes cimport Cuboid, Item, Point, Ray, Triangle
from segfast._query.solids.leaves cimport Spans, screen_distances
from segfast._query.solids.scene cimport Solids
from segfast._query.solids.ties cimport Candidate
from segfast._tree.nodes cimport LEAF, Leaf, Mesh, triangle_of
from segfast._tree.waves cimport LONE_STACK, SHORTLIST, WAVE, WAVE_STACKS, Shorten, Walker, Wave

cdef struct LoneStack:  # for a single call, on the thread's stack
    float[LONE_STACK] keys
    int[LONE_STACK] children

cdef struct WaveStacks:  # for a batch, in its scratch memory
    Walker *walkers[WAVE]  # those that are to walk
    float[WAVE_STACKS] keys
    int[WAVE_STACKS] children

cdef struct Sifted:  # what the screen in doubles leaves of a ray's shortlist
    Candidate[SHORTLIST] candidates
    Triangle[SHORTLIST] triangles  # which the candidates point to
    int count
    bint is_sure   # that one of them is met after min_t and before max_t
    double latest  # if so, an upper bound on its t


cdef inline Wave lone_wave(Runner *runner, Shorten shorten, LoneStack *stack) noexcept nogil:
    cdef const Solids *scene = <const Solids *>runner.subject
    return Wave(&scene.bvh, scene.layers, &runner.watch, shorten, &stack.keys[0],
                &stack.children[0], LONE_STACK)


cdef inline Wave full_wave(Runner *runner, Shorten shorten, WaveStacks *stacks) noexcept nogil:
    cdef const Solids *scene = <const Solids *>runner.subject
    return Wave(&scene.bvh, scene.layers, &runner.watch, shorten, &stacks.keys[0],
                &stacks.children[0], WAVE_STACKS)


cdef inline void sift(
    const Walker *w, const Mesh *mesh, const Ray *ray, double min_t, Sifted *left
) noexcept nogil:
    """Drop the listed triangles that the ray surely misses, or meets after one that is sure."""
    cdef Point step = minus(ray.direction, ray.origin) if ray.through else ray.direction
    cdef double start = most(min_t, 0.0), latest = ray.max_t
    cdef int place, n = 0
    cdef Triangle *triangle
    cdef Crossing crossing
    cdef Cuboid box
    cdef Span t
    left.is_sure = False
    for place in range(<int>w.count):
        triangle = left.triangles + n
        triangle[0] = triangle_of(mesh, w.ids[place])
        if n and memcmp(triangle, triangle - 1, sizeof(Triangle)) == 0:  # the lower index wins
            left.candidates[n - 1].id = min(left.candidates[n - 1].id, w.ids[place])
            continue
        crossing = piercing_of(ray.origin, step, triangle[0], ray.cull_back)
        if crossing.aside:
            continue
        if crossing.crosses:
            t = crossing.t
            if t.low > start and t.high < latest:
                left.is_sure, latest = True, t.high
        elif w.lows[place] > 0:  # it is near an edge, and float32 has bounded its t
            t = Span(least(w.lows[place] / w.units, 1e308) * (1 - 4 * U) - 1e-300, latest)
        elif passes_by(ray.origin, step, triangle[0]):  # the ray may lie in its plane
            continue
        else:
            box = box_of(triangle[0])
            t = times_in_box(ray.origin, step, box.lo, box.hi)
        if not (t.high < start or t.low > latest or t.low > t.high):
            left.candidates[n], n = Candidate(triangle, t.low, w.ids[place]), n + 1
    left.count, left.latest = 0, latest
    for place in range(n):
        left.candidates[left.count] = left.candidates[place]
        left.count += not left.candidates[place].earliest > latest


cdef inline void sift_by_distance(Walker *w, const Mesh *mesh, Point p, double *reach) noexcept nogil:
    """Drop the listed triangles that are surely beyond the reach, which each of them may lower."""
    cdef double[9][LEAF] fields
    cdef double[SHORTLIST] lows
    cdef Leaf four = Leaf(&fields[0][0], NULL, LEAF, NULL)
    cdef int first = 0, count = w.count, lane, field, place
    cdef Spans distances
    cdef Item item
    while first < count:
        for lane in range(LEAF):
            item.triangle = triangle_of(mesh, w.ids[min(first + lane, count - 1)])
            for field in range(9):
                fields[field][lane] = item.fields[field]
        screen_distances(&four, p, False, reach[0], &distances)
        for lane in range(LEAF):
            lows[first + lane], reach[0] = distances.low[lane], least(distances.high[lane], reach[0])
        first += LEAF
    w.count = 0
    for place in range(count):
        w.ids[w.count], w.lows[w.count] = w.ids[place], w.lows[place]
        w.count += not lows[place] > reach[0]


cdef inline void prefetch_listed(const Mesh *mesh, Walker **walkers, int n) noexcept nogil:
    """Prefetch the corners of the first and last triangle of each list, which are mostly all."""
    cdef const int *corners
    cdef int k, last, corner
    for k in range(n):
        for last in range(2 if walkers[k].count else 0):
            corners = mesh.corners + 3 * <Py_ssize_t>walkers[k].ids[last * (walkers[k].count - 1)]
            for corner in range(3):
                prefetch(mesh.vertices + corners[corner])
