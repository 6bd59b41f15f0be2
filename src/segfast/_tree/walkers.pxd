# One search of a wave (see waves.pxd): its query, that query in the frame, and its shortlist.

from libc.stdint cimport uint32_t

from segfast._core.machine cimport INFINITY, least, most, rarely, select
from segfast._exact.min_t cimport threshold
from segfast._exact.screens.boxes cimport Blur, Slopes, blur_of, float_above, set_slopes
from segfast._exact.screens.facets cimport Line, set_line, set_origin
from segfast._exact.screens.triangles cimport largest_of, minus
from segfast._exact.shapes cimport Point, Ray, is_finite
from segfast._tree.nodes cimport Bvh, in_frame
from segfast._tree.offers cimport half_step

cdef extern from *:
    const float LAST_KEY "1e38f"  # the greatest reach; a child that is dismissed has infinity

cdef enum:
    SHORTLIST = 40  # the most triangles that a walker lists; a multiple of eight

cdef union Probe:  # what the children's boxes are tested against
    Slopes slopes
    Blur blur

# One search. The caller sets `ray`, `min_t` and `mask`. Every float is in the frame.
cdef struct Walker:
    Probe probe
    float reach      # an upper bound on the answer's t or distance, or else on max_t
    float end        # a lower bound on max_t, so a reach below it shows that there is an answer
    int child        # the node or leaf that it visits next
    unsigned bottom  # the place of its stack among the wave's entries
    unsigned top     # and of the first free entry
    unsigned count   # of the list
    Line line
    float culling, not_before, surely_after  # as `may_cross` takes them
    uint32_t mask
    float[SHORTLIST] lows  # for each listed triangle, a lower bound on its t or distance
    int[SHORTLIST] ids     # and its index in the mesh
    double units   # at least the frame's units in one of the query's; it may be infinite
    double min_t   # negative if there is none
    Ray ray        # whose radius is not read


cdef inline float frame_above(const Walker *w, double x) noexcept nogil:
    """At least x in the frame, or else so much that no screen gives a greater finite bound."""
    return min(float_above(x * w.units if x else 0.0), LAST_KEY)


cdef inline float frame_below(const Walker *w, double x) noexcept nogil:
    """Strictly below x in the frame. Units that were clamped or have overflowed tell nothing."""
    x = select((w.units > 1e-300) & (w.units < INFINITY), least(x * w.units, 1e38), 0.0)
    return <float>(x * (1 - 2.0 ** -20) - 2e-37)


cdef inline void set_limit(Walker *w, double units) noexcept nogil:
    w.units = most(units, 1e-300)
    w.reach, w.end = frame_above(w, w.ray.max_t), frame_below(w, w.ray.max_t)


cdef inline void aim(Walker *w, const Bvh *bvh) noexcept nogil:
    """The ray is rescaled so that its step is 1 on its fastest axis."""
    cdef Point start = in_frame(bvh, w.ray.origin), step = w.ray.direction
    cdef double scale = 0.5 * bvh.scale
    if w.ray.through:
        step = minus(w.ray.direction, w.ray.origin)
        if rarely(not is_finite(3, step)):
            step, scale = half_step(w.ray.origin, w.ray.direction), bvh.scale
    cdef double size = largest_of(step)
    set_slopes(&w.probe.slopes, start, step, size)
    set_line(&w.line, start, step, size)
    set_limit(w, size * scale)
    w.culling = <float>INFINITY if w.ray.cull_back else 0
    w.not_before, w.surely_after = -2e-37, 2e-37  # what the next lines would give for 0
    if w.min_t > 0:
        w.not_before, w.surely_after = frame_below(w, w.min_t), frame_above(w, threshold(w.min_t))


cdef inline void centre(Walker *w, const Bvh *bvh) noexcept nogil:
    cdef Point p = in_frame(bvh, w.ray.origin)
    w.probe.blur = blur_of(p, p)
    set_origin(&w.line, p)
    set_limit(w, 0.5 * bvh.scale)


cdef inline void settle(Walker *w, double at_most) noexcept nogil:
    """Note that there is an answer, whose t or distance is at most this."""
    w.reach, w.end = min(w.reach, frame_above(w, at_most)), <float>INFINITY


cdef inline bint has_answer(const Walker *w) noexcept nogil:
    """Whether some triangle is sure to count. It is listed, unless any one will do."""
    return w.reach < w.end
