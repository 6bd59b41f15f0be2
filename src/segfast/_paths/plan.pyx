"""Making a plan's corners: the vertices that a path can go round, and the cuts in their circles.

A wall that is within a body's width of a corner bars one stretch of its circle, about the direction
of the wall's nearest point. So if two places on the circle are clear, the arc between them is clear
unless it holds such a direction. That is all that a cut records.
"""

cimport cython
from libc.math cimport ceil, copysign, fabs, floor, sqrt
from libc.stdint cimport uint32_t, uint64_t

from segfast._core.buffer cimport Buffer, empty, push
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._core.layers cimport layers_of
from segfast._core.machine cimport least, most
from segfast._core.memory cimport allocate, free
from segfast._exact.arithmetic.errorfree cimport Pair, two_sum
from segfast._exact.predicates.walls cimport side_of
from segfast._exact.questions cimport Closest
from segfast._exact.screens.walls cimport distance_span
from segfast._exact.shapes cimport Point, Wall, end_of, same, start_of
from segfast._exact.vectors cimport from_to, largest, power_below
from segfast._grid.offers.around cimport Around, offer_around
from segfast._grid.scene cimport JUDGING, Scene, Walls
from segfast._paths.angles cimport FULL_TURN, angle_of, direction_to, distance_between
from segfast._paths.mesh cimport (
    FRAME, NO_EDGE, NO_VERTEX, TRIANGLE_WORK, HalfEdge, Mesh, NavigationMesh, place_of,
    side_of_edge,
)
from segfast._query.walls.rounding cimport round_foot

from segfast._core.machine import guarded

cdef extern from *:
    # The margin's share of the coordinates. Noding moves a wall by a sixteenth of it at most, and
    # a gap that is two margins wider than the body is well inside the promised 2**-30.
    const double MARGIN "1.4551915228366852e-11"  # 2**-36
    const double LEAST_FLAT "1024.0"  # in margins: a smaller body's flats would not be small

cdef enum:
    OPEN = 0      # beside NO_CORNER and STRAIGHT
    SECTORS = 64  # of a circle, a bit for each

cdef struct Cutting:  # of one corner's circle
    Around around
    const Plan *plan
    Corner *corner
    Buffer *cuts
    double spare       # the margin of this circle
    uint64_t barred    # the sectors that fixed walls surely bar; a cut in one would add nothing
    bint bars_flat     # some wall might


@cython.final
cdef class Planner:
    """Owns a plan, and keeps alive what that points into. `planner_for` makes one."""

    def __dealloc__(self):
        free(self.plan.corner_at)
        free(self.plan.corners)
        free(self.plan.cuts)
        free(self.plan.ports)
        free(self.plan.components)
        free(self.plan.distances)

    def __sizeof__(self):
        cdef const Corner *end = self.plan.corners + self.plan.corner_count
        return (self.plan.mesh.vertex_count * sizeof(int) + self.plan.corner_count * sizeof(Corner)
                + end.cuts * sizeof(Cut)
                + end.ports * (sizeof(Port) + sizeof(int) + LANDMARKS * sizeof(float)))

    @property
    def has_roadmap(self):
        return self.plan.has_roadmap

    def set_guide(self, Planner guide not None):
        """Before any search. The guide must have a roadmap."""
        self.guide, self.plan.guide = guide, &guide.plan


@guarded
def planner_for(
    NavigationMesh mesh not None, Scene scene not None, double radius, double size, uint32_t fixed,
    bint is_bent,
):
    """A plan with no roadmap yet. `size` is that of the level's coordinates."""
    cdef Planner made = Planner()
    cdef Plan *plan = &made.plan
    made.navigation_mesh, made.scene = mesh, scene
    plan.mesh, plan.walls, plan.radius, plan.fixed = &mesh.mesh, &scene.walls, radius, fixed
    plan.is_bent = is_bent
    size = most(most(size, radius), 2.0 ** -1000)
    plan.margin, plan.unit = MARGIN * size, 1 / power_below(size)
    # From a place that touches a wall, the tangent to the circle at the wall's end has a normal
    # that leans this far towards the wall, at most. The extra quarter covers the flats.
    plan.slack = 1e-9
    if radius:
        plan.slack += least(1.25 * flat_of(radius, plan.margin) / (radius + plan.margin), 0.5)
    with nogil:
        find_corners(plan)
    return made


cdef inline double flat_of(double radius, double margin) noexcept nogil:
    """Half of the chord that is `radius` from the centre of a circle that is `margin` larger."""
    return sqrt(margin) * sqrt(2 * radius + margin)


cdef int find_corners(Plan *plan) except -1 nogil:
    cdef Buffer cuts = empty()
    cdef Watch watch = lone_watch()
    cdef Corner *corner
    cdef int vertex, side, count = plan.mesh.vertex_count
    plan.corner_at = <int *>allocate(count * sizeof(int))
    plan.corners = <Corner *>allocate((count + 1) * sizeof(Corner))
    try:
        for vertex in range(count):
            corner = plan.corners + plan.corner_count
            corner[0] = end_at(place_of(plan.mesh, vertex))
            corner.vertex, corner.cuts = vertex, <int>cuts.count
            side = NO_CORNER
            if plan.radius == 0 or plan.mesh.vertices[vertex].layers:
                side = find_open_side(plan, corner)
            if side == OPEN and cut_circle(plan, corner, True, &cuts, &watch):
                plan.corner_at[vertex] = plan.corner_count
                plan.corner_count += 1
            else:
                plan.corner_at[vertex], cuts.count = min(side, <int>NO_CORNER), corner.cuts
            tick(&watch, 16 * TRIANGLE_WORK)
        corner = plan.corners + plan.corner_count
        corner[0] = end_at(Point(0.0, 0.0, 0.0))
        corner.cuts = <int>cuts.count
    finally:
        plan.cuts = <Cut *>cuts.data
    for vertex in range(plan.corner_count if plan.radius else 0):
        corner = plan.corners + vertex
        corner.runs[0] = end_of_run(plan, corner.first_edge, &watch)
        if corner.last_edge != corner.first_edge:
            corner.runs[1] = end_of_run(plan, corner.last_edge, &watch)
    return 0


cdef int end_of_run(const Plan *plan, int edge, Watch *watch) except -2 nogil:
    """Follow a fixed wall straight on through STRAIGHT vertices. NO_VERTEX if it meets none."""
    cdef const Mesh *mesh = plan.mesh
    cdef int end = NO_VERTEX, onward
    while mesh.edges[edge].layers & plan.fixed and plan.corner_at[mesh.edges[edge].end] == STRAIGHT:
        onward = mesh.edges[mesh.edges[edge].twin].left
        while (not mesh.edges[onward].layers & plan.fixed
               or side_of_edge(mesh, edge, place_of(mesh, mesh.edges[onward].end))):
            onward = mesh.edges[onward].left
        if onward == mesh.edges[edge].twin:  # it was the stem of a T
            break
        edge, end = onward, mesh.edges[onward].end
        tick(watch, 16 * TRIANGLE_WORK)
    return end


cdef int find_open_side(const Plan *plan, Corner *c) except -3 nogil:
    """OPEN if its fixed walls leave more than half a turn between two of them, or for a point just
    half a turn. Otherwise STRAIGHT or NO_CORNER. Exact."""
    cdef const HalfEdge *edges = plan.mesh.edges
    cdef int start = plan.mesh.vertices[c.vertex].edge, edge, last
    c.first_edge = c.last_edge = edge = start
    if c.vertex < FRAME:
        return OPEN
    while not edges[edge].layers & plan.fixed:
        edge = edges[edge].left
        if edge == start:
            return OPEN
    start = last = edge
    cdef int open_sides = 0, turn
    cdef Point first_end, last_end
    while True:
        edge = edges[edge].left
        if not edges[edge].layers & plan.fixed:
            continue
        first_end = place_of(plan.mesh, edges[last].end)
        last_end = place_of(plan.mesh, edges[edge].end)
        turn = -1 if edge == last else side_of(c.center, first_end, last_end)
        if turn == 0 and plan.radius:
            return STRAIGHT
        if turn <= 0:
            open_sides += 1  # a straight wall has two, and then the fan is whole
            c.first_edge, c.last_edge = (last if open_sides == 1 else edge), edge
            c.walls[0] = direction_to(c.center, first_end)
            c.walls[1] = direction_to(c.center, last_end)
        last = edge
        if edge == start:
            return OPEN if open_sides else NO_CORNER


cdef int cut_circle(
    const Plan *plan, Corner *c, bint wants_flats, Buffer *cuts, Watch *watch
) except -1 nogil:
    """Give a corner its circle and cuts. False if no part of the circle is left.

    A flat has no margin, so a wall can bar it and not the circle beside it, which no cut can tell.
    That takes one that is within a flat's length of the corner, or one of its own that is all but
    along an axis. Such a corner has no flats.
    """
    cdef Cutting cutting = Cutting(Around(c.center, 0.0, judge_wall, watch), plan, c, cuts, 0.0, 0,
                                   False)
    if plan.radius:
        # A vertex far outside the level, as on a floor that stands for infinity, needs more.
        cutting.spare = most(plan.margin, MARGIN * largest(c.center))
        c.radius = plan.radius + cutting.spare
        if wants_flats and cutting.spare == plan.margin and plan.radius >= LEAST_FLAT * plan.margin:
            c.flat = flat_of(plan.radius, plan.margin)
    cdef const HalfEdge *edges = plan.mesh.edges
    cdef int edge = c.first_edge
    while edge != NO_EDGE:
        if edges[edge].layers:
            cut_along(&cutting, place_of(plan.mesh, edges[edge].end), edges[edge].layers,
                      edges[edge].end)
        edge = edges[edge].left
        if edge == c.first_edge:
            break
    if plan.radius:
        cutting.around.reach = 2 * c.radius
        offer_around(plan.walls.grids, &cutting.around)
    if cutting.bars_flat and c.flat:
        c.flat, cuts.count = 0.0, c.cuts
        return cut_circle(plan, c, False, cuts, watch)
    c.may_wrap = plan.radius > 0 and cuts.count > c.cuts and largest(c.walls[0]) == 0
    return ~cutting.barred != 0


cdef int add_cut(
    Cutting *cutting, Point towards, double distance, uint32_t layers, int vertex
) except -1 nogil:
    """For a wall that has a point at this distance from the corner, and in this direction."""
    cdef double angle = angle_of(direction_to(cutting.corner.center, towards))
    cdef double sector = FULL_TURN / SECTORS, radius = cutting.corner.radius
    if cutting.barred >> (<int>(angle / sector) % SECTORS) & 1:
        return 0
    (<Cut *>push(cutting.cuts, sizeof(Cut)))[0] = Cut(angle, layers, vertex)
    if radius == 0 or not layers & cutting.plan.fixed:
        return 0
    # By the law of cosines the point bars acos(x) of the circle to each side, and that is at least
    # (1 - x) quarter turns.
    cdef double flat = flat_of(cutting.plan.radius, cutting.spare)
    cdef double x = 0.5 * (distance / radius + (flat / radius) * (flat / distance))
    cdef double half = (1 - x) * (FULL_TURN / 4) - 2 * cutting.plan.slack
    if not half > sector:
        return 0
    cdef int first = <int>ceil((angle - half) / sector)
    cdef uint64_t run = (<uint64_t>1 << (<int>floor((angle + half) / sector) - first)) - 1
    cutting.barred |= run << (first & (SECTORS - 1)) | run >> (-first & (SECTORS - 1))
    if ~cutting.barred == 0:
        cutting.around.reach = 0.0
    return 0


cdef inline int cut_along(Cutting *cutting, Point end, uint32_t layers, int vertex) except -1 nogil:
    """For a wall that runs from the corner to an end. Its point one flat away bars the most."""
    cdef double length = distance_between(cutting.corner.center, end)
    if length <= cutting.spare:
        return 0
    return add_cut(cutting, end, least(length, flat_of(cutting.plan.radius, cutting.spare)), layers,
                   vertex)


cdef inline bint leans_over_flat(const Cutting *cutting, Point end) noexcept nogil:
    """Whether a wall from the corner to this end is very short, or all but along an axis."""
    cdef Point way = from_to(cutting.corner.center, end)
    cdef double length = largest(way), aside = least(fabs(way.x), fabs(way.y))
    return 0 < length < 2 * cutting.corner.flat or 0 < aside < 2 * cutting.plan.slack * length


cdef int judge_wall(Around *around, int wall) except -1 nogil:
    cdef Cutting *cutting = <Cutting *>around
    cdef const Walls *walls = cutting.plan.walls
    cdef const Wall *w = walls.walls + wall
    cdef uint32_t layers = layers_of(walls.layers, wall)
    cdef Closest foot = Closest(around.p, 0.0, 0.0)
    cdef bint is_own = same(2, around.p, start_of(w)) or same(2, around.p, end_of(w))
    if not layers or (not is_own and distance_span(around.p, w).low >= around.reach):
        return tick(around.watch, JUDGING)
    if not is_own:
        round_foot(around.p, w, &foot)
    if foot.distance == 0:
        cutting.bars_flat |= leans_over_flat(cutting, start_of(w))
        cutting.bars_flat |= leans_over_flat(cutting, end_of(w))
    if is_own:  # the mesh has given its cut
        return tick(around.watch, JUDGING)
    cutting.bars_flat |= 0 < foot.distance < 2 * cutting.corner.flat
    if foot.distance < 2 * cutting.spare:  # within the margin, only its further parts bar anything
        cut_along(cutting, start_of(w), layers, NO_VERTEX)
        cut_along(cutting, end_of(w), layers, NO_VERTEX)
    if cutting.spare <= foot.distance < around.reach and not clears_flat(cutting, w, foot.point):
        add_cut(cutting, foot.point, foot.distance, layers, NO_VERTEX)
    return tick(around.watch, 4 * JUDGING)


cdef bint clears_flat(const Cutting *cutting, const Wall *w, Point foot) noexcept nogil:
    """Whether all of a wall is a body's radius or more beyond the flat that faces it. Exact."""
    cdef const Corner *c = cutting.corner
    cdef Point way = from_to(c.center, foot)
    cdef bint is_steep = fabs(way.y) > fabs(way.x)
    cdef double center = c.center.y if is_steep else c.center.x, radius = cutting.plan.radius
    cdef double sign = copysign(1.0, way.y if is_steep else way.x)
    cdef double nearest = least(sign * (w.ay if is_steep else w.ax),
                                sign * (w.by if is_steep else w.bx))
    cdef Pair gap = two_sum(nearest, -(sign * center + radius))
    return (has_flat(cutting.plan, c, center, sign)
            and (gap.hi > radius or (gap.hi == radius and gap.lo >= 0)))
