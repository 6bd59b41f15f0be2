# The correctly rounded numbers of what a search among walls has found.

from segfast._calls.batch.block cimport Block
from segfast._exact.questions cimport CapsuleCast, Closest, Hit
from segfast._exact.screens.circles cimport Touch
from segfast._exact.shapes cimport Point, Wall

# Where a ray meets a wall. It must do so.
cdef int round_ray_hit(
    Point origin, Point direction, bint through, const Wall *w, Hit *hit
) except -1 nogil
# The foot, which is the point of a wall that is nearest to p.
cdef int round_foot(Point p, const Wall *w, Closest *foot) except -1 nogil
# Where a wall blocks a circle. `touch` is what the screen said of it.
cdef int round_circle_hit(const CapsuleCast *q, bint through, Touch touch, Hit *hit) except -1 nogil
# The unit vector from one point towards another, rounded as a hit's normal is.
cdef Point unit_along(Point start, Point end) noexcept nogil

# The first two for a block of a search, given each row's wall or NO_WALL. They fill its results.
cdef int round_ray_hits(Block *b, int n, const int *best) except -1 nogil
cdef int round_feet(Block *b, int n, const int *best) except -1 nogil
