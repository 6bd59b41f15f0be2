# The walks that make a shortlist of a mesh's triangles: those that may be the first on a ray, may
# block a segment, or may be the nearest to a point. Nothing is judged on the way. A leaf only adds
# to the list, and lowers the reach if its screen is sure of a triangle.
#
# A wave is many searches that walk together. One alone spends its time on mispredicted branches and
# on waiting for the next node to load. So a wave takes each stage for all its walkers before the
# next stage, and sorts them into lists instead of branching:
#
#     start --> at_node --screen 8 boxes, and push them--+
#                  ^                                     v
#                  +------------ a node ------------- choosing --the stack is empty--> done
#                                                     |      ^
#               at_leaf <-------- a leaf -------------+      |
#                  +-----screen 8 triangles, list some-------+
#
# Choosing drops those of the stack's top eight entries that are beyond the reach, and takes the
# nearest of the rest. Where any triangle will do, it simply takes the top one.
#
# Which other triangles are listed may depend on the SIMD level, so no result may depend on that.

from libc.stdint cimport uint32_t

from segfast._core.interrupts cimport Watch
from segfast._core.layers cimport Layers
from segfast._exact.screens.boxes cimport Blur, Slopes
from segfast._exact.screens.facets cimport Line
from segfast._exact.shapes cimport Ray
from segfast._tree.nodes cimport MOST_DEPTH, WIDTH, Bvh

cdef enum:
    WAVE = 128      # the most walkers that walk together
    SHORTLIST = 40  # the most triangles that a walker lists
    # A child is taken from under at most seven others, and leaves at most seven of its own. So each
    # level of the BVH adds this many entries to a stack at most.
    STACK_GROWTH = 2 * (WIDTH - 1)
    LONE_STACK = STACK_GROWTH * MOST_DEPTH + WIDTH    # the entries that any one walker can need
    WAVE_STACKS = WAVE * (STACK_GROWTH * 10 + WIDTH)  # a deeper BVH is walked by smaller waves

cdef enum Goal:
    FIRST    # on a ray
    ANY      # on a ray; the walk ends once one is sure
    NEAREST  # to the ray's origin, within a distance of its max_t; the rest is not read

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

cdef struct Wave

# Called when a list is nearly full, to leave at most half of SHORTLIST on it. It may `settle`.
ctypedef int (*Shorten)(Walker *walker, const Wave *wave) except -1 nogil

cdef struct Wave:
    const Bvh *bvh
    Layers layers
    Watch *watch
    Shorten shorten
    float *keys    # the entries of the stacks: a lower bound on each child's t or squared distance,
    int *children  # and its code
    int entries    # that those two have room for, at least LONE_STACK

# Walk up to WAVE walkers to their ends. Each list then holds every triangle that may be the answer.
cdef int walk(const Wave *wave, Goal goal, Walker *walkers, int n) except -1 nogil
# Note that there is an answer, whose t or distance is at most this.
cdef void settle(Walker *w, double at_most) noexcept nogil


cdef inline bint has_answer(const Walker *w) noexcept nogil:
    """Whether some triangle is sure to count. Unless the goal is ANY, it is listed."""
    return w.reach < w.end
