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

from segfast._core.interrupts cimport Watch
from segfast._core.layers cimport Layers
from segfast._tree.nodes cimport MOST_DEPTH, WIDTH, Bvh
from segfast._tree.walkers cimport Walker

cdef enum:
    WAVE = 64  # the most walkers that walk together
    # A child is taken from under at most seven others, and leaves at most seven of its own. So each
    # level of the BVH adds this many entries to a stack at most.
    STACK_GROWTH = 2 * (WIDTH - 1)
    LONE_STACK = STACK_GROWTH * MOST_DEPTH + WIDTH    # the entries that any one walker can need
    WAVE_STACKS = WAVE * (STACK_GROWTH * 12 + WIDTH)  # a deeper BVH is walked by smaller waves

cdef enum Goal:
    FIRST    # on a ray
    ANY      # on a ray; the walk ends once one is sure
    NEAREST  # to the ray's origin, within a distance of its max_t; the rest is not read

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
