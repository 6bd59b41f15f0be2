# levels: avx2
# tuning: loops
"""Rounding the feet of a block of points. The rows are grouped, so each loop does only one thing.

Those on a face have a kernel here. Those on a corner or an edge go through `batch.closest_point`'s.
"""

from libc.stdint cimport int64_t
from libc.string cimport memset

from segfast._calls.batch.block cimport Description, described, first_rows, whole_strips
from segfast._calls.batch.driver cimport Operation
from segfast._calls.batch.tiers cimport answer_block
from segfast._calls.batch.vector_loop cimport run_tier
from segfast._core.machine cimport NAN
from segfast._exact.arithmetic cimport fine
from segfast._exact.columns cimport FOUND_POINT, NUMBER, POINT, Columns, gives, takes
from segfast._exact.features cimport (
    ON_BC, ON_FACE, end_of_feature, foot_from, start_of_feature,
)
from segfast._exact.kernel cimport EXACT, FINE, Kernel, Tier, Tiers, kernel
from segfast._exact.predicates.feet cimport exact_foot_on_face
from segfast._exact.questions cimport Closest, Foot
from segfast._exact.shapes cimport Triangle, point_in
from segfast._query.solids.scene cimport NO_ITEM
from segfast._tree.nodes cimport triangle_of

from segfast._calls.batch import loops

cdef enum Group:
    FACES
    SEGMENTS   # corners and edges
    BACKWARDS  # the edges bc again, from c to b

cdef Description closest_point = (<Operation?>loops.OPERATIONS["closest_point"]).op


cdef inline Kernel foot_on_face() noexcept nogil:
    """It has no PROVEN tier, since the formula settles its common ties by comparing coordinates."""
    return kernel(
        Columns("p a b c", takes(POINT, POINT, POINT, POINT),
                gives(FOUND_POINT, NUMBER, NUMBER, NUMBER), 3),
        <Tiers>(FINE | EXACT), NULL, <void *>fine.foot_on_face, <void *>exact_foot_on_face)


cdef int face_rows(Block *b, Tier tier, int n) except -1 nogil:
    return run_tier(foot_on_face(), b, tier, n)


cdef inline void put_foot(Block *b, int row, Foot foot) noexcept nogil:
    (<Point *>b.found[1])[row] = foot.point
    (<double *>b.found[2])[row] = foot.u
    (<double *>b.found[3])[row] = foot.v
    (<double *>b.found[4])[row] = foot.distance


cdef inline int pack(
    const Block *b, int n, const Mesh *mesh, Feet *feet, Group group
) noexcept nogil:
    """List a group's rows, copy their questions side by side, and return how many they are."""
    cdef const int64_t *index = <const int64_t *>b.found[0]
    cdef int row, k, count = 0
    cdef Feature f
    cdef Triangle t
    for row in range(n):
        f, feet.rows[count] = feet.features[row], row
        count += (index[row] != NO_ITEM) & (
            f == ON_BC if group == BACKWARDS else (f == ON_FACE) == (group == FACES))
    for k in range(count):
        row = feet.rows[k]
        t, f = triangle_of(mesh, index[row]), feet.features[row]
        if group == SEGMENTS:
            t.a, t.b = start_of_feature(&t, f), end_of_feature(&t, f)
        feet.given[0][k], feet.given[2][k] = point_in(b.given[0], 3, row), t.b
        feet.given[1][k], feet.given[3][k] = t.c if group == BACKWARDS else t.a, t.c
    for k in range(4):  # the loops read whole strips, and stale subnormals would be slow
        memset(feet.given[k] + count, 0, (whole_strips(count) - count) * sizeof(Point))
    if group != FACES:  # the last column is the kind of shape, and zero is SEGMENT
        memset(feet.given[3], 0, whole_strips(count) * sizeof(double))
    return count


cdef int round_group(Block *b, int n, const Mesh *mesh, Feet *feet, Group group) except -1 nogil:
    cdef Description faces = described(foot_on_face(), face_rows)
    cdef Block packed = b[0]
    cdef int k, row
    n = pack(b, n, mesh, feet, group)
    packed.marks, packed.constant, packed.found[0] = first_rows(n), 0, <char *>feet.points
    for k in range(4):
        packed.given[k] = &feet.given[k][0].x
    for k in range(3):
        packed.found[k + 1] = <char *>feet.numbers[k]
    answer_block(&faces if group == FACES else &closest_point, &packed, n)
    for k in range(n):
        row = feet.rows[k]
        if group == FACES:
            put_foot(b, row, Foot(feet.points[k], feet.numbers[0][k], feet.numbers[1][k],
                                  feet.numbers[2][k]))
        elif group == SEGMENTS:
            put_foot(b, row, foot_from(feet.features[row], Closest(
                feet.points[k], feet.numbers[0][k], feet.numbers[1][k])))
        else:
            (<double *>b.found[2])[row] = feet.numbers[0][k]
    return 0


cdef int round_feet(Block *b, int n, const Mesh *mesh, Feet *feet) except -1 nogil:
    cdef int row
    for row in range(n):
        if (<const int64_t *>b.found[0])[row] == NO_ITEM:
            put_foot(b, row, Foot(Point(NAN, NAN, NAN), NAN, NAN, NAN))
    round_group(b, n, mesh, feet, FACES)
    round_group(b, n, mesh, feet, SEGMENTS)
    return round_group(b, n, mesh, feet, BACKWARDS)
