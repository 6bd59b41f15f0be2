# The questions and answers that pass between the formulas and code that does not compile them.
#
# A struct that only the single calls and the batch loops use stays beside its formula.

from segfast._core.machine cimport Flag
from segfast._exact.shapes cimport Point, Triangle

cdef enum Order:  # of the first thing against the second
    FAILED = -2  # an exception has been raised
    LESS = -1
    EQUAL = 0
    MORE = 1
    NEVER = 2    # a line does not meet the item at all

cdef struct Corner:
    Point a
    Point b
    Point c

cdef struct PointAndSegment:
    Point p
    Point a
    Point b
    double tol  # `classify` takes it for zero

cdef struct TwoSegments:
    Point a
    Point b
    Point c
    Point d

cdef struct TwoShapes:
    Point a
    Point b
    double first   # the Shape of ab
    Point c
    Point d
    double second  # the Shape of cd

cdef struct Intersection:  # NaN stands for None, here and in every other answer
    double kind  # a Contact
    Point point
    Point end
    double t
    double u

cdef struct Closest:
    Point point
    double t
    double distance

cdef struct BoxCast:
    Point origin
    Point direction
    Point lo
    Point hi
    double max_t

cdef struct Interval:  # the part of [0, max_t] that a ray spends inside
    double enter
    double leave

cdef struct CapsuleCast:
    Point origin
    Point direction
    Point a
    Point b
    double radius
    double max_t

cdef struct Part:  # of a capsule; none is set if it is not sure
    Flag at_a
    Flag at_b
    Flag side

cdef struct Hit:
    double t
    double u
    Point point
    Point normal

cdef struct TriangleHit:
    double t
    double u
    double v
    Point point

cdef struct MeshHit:
    TriangleHit hit
    Point normal

cdef struct BoxHit:
    Interval inside
    Point point
    Point normal

cdef struct Foot:  # the point of a triangle nearest to another
    Point point
    double u
    double v
    double distance

cdef struct Candidate:  # a triangle that a search's screens have left in doubt; it may be missed
    const Triangle *triangle
    double earliest  # a lower bound on the t at which it is first met, or NaN or minus infinity
    int id           # its index in the mesh, which no other candidate of the list has

cdef struct Winner:
    int place      # in the list of candidates, or -1 if there is none
    double latest  # an upper bound on its t
