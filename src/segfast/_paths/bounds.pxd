# Lower bounds on the rest of a path, by which the lazy search orders its cones.

from libc.math cimport sqrt

from segfast._core.machine cimport INFINITY, least, most
from segfast._exact.shapes cimport Point
from segfast._exact.vectors cimport from_to, moved_by, scaled
from segfast._paths.angles cimport across, along, distance_between, length_of
from segfast._paths.approaches cimport join_tree
from segfast._paths.frontier cimport Search
from segfast._paths.mesh cimport HalfEdge, place_of
from segfast._paths.plan cimport end_at
from segfast._paths.tree cimport Ends, Route
from segfast._paths.views cimport Cone, View, way_to


cdef inline double share_of(Point ray, Point origin, Point side) noexcept nogil:
    """Of a side, up to where a ray from the eye crosses it."""
    return across(ray, origin) / across(side, ray)


cdef inline double saving(double radius, double near, double far, double detour) noexcept nogil:
    """How much shorter a body's path can be than the lines through the centres of its corners.

    It is within a radius r of both, so it saves 3 r at most. But let the edge be at least `near`
    from the eye and `far` from the target. Then crossing between the circles saves at most 8 r**2 /
    near. Passing beside the second saves r sin(a), where a is the turn there; and that turn makes a
    detour of at least sin(a)**2 min(near, far) / 4. A longer detour than the least saves less than
    it adds.
    """
    cdef double nearer = least(near, far)
    if not nearer > 4 * radius:
        return 3 * radius
    cdef double ratio = radius / nearer
    return radius * (8 * ratio + least(2 * sqrt(most(detour / nearer, ratio * ratio)), 1.0))


cdef inline double way_through(const Search *s, const View *view, const Cone *cone) noexcept nogil:
    """A lower bound on a path from the eye's circle, by a corner in the cone, to the start."""
    cdef double unit = s.plan.unit
    cdef const HalfEdge *edge = view.mesh.edges + cone.edge
    cdef Point origin = scaled(unit, way_to(view, edge.origin))
    cdef Point side = from_to(origin, scaled(unit, way_to(view, edge.end)))
    cdef Point target = scaled(unit, from_to(view.eye, s.start.point))
    cdef double direct = length_of(target)
    cdef double span, radius, height = across(side, from_to(origin, target))
    if height < 0:  # a target on the eye's side of the edge is as far as its mirror image
        target = moved_by(target, -2 * height / along(side, side), Point(-side.y, side.x, 0.0))
    # The edge runs from left to right. Take the straight line's share of it, within the cone's.
    cdef double share = share_of(target, origin, side)
    share = most(share, share_of(way_to(view, cone.left), origin, side))
    share = least(share, share_of(way_to(view, cone.right), origin, side))
    cdef Point via = moved_by(origin, least(most(share, 0.0), 1.0), side)
    cdef double near = length_of(via), far = distance_between(via, target), length = near + far
    if s.plan.radius:
        span, radius = length_of(side), (s.plan.radius + s.plan.margin) * unit
        length -= saving(radius, near - span, far - span, length - direct)
    return length / unit if length < INFINITY else 0.0


cdef inline double guided_from(Search *s, int vertex) except -1 nogil:
    """A point's distance from a vertex to the start, among the large walls alone."""
    cdef Ends here
    cdef Route route
    if s.guided[vertex] == 0:
        here.count, here.toll, here.point = 1, 0.0, place_of(s.plan.mesh, vertex)
        here.places[0] = end_at(here.point)
        join_tree(&s.guide, &here, &route, s.watch)
        s.guided[vertex] = route.length
    return s.guided[vertex]


cdef inline double guided_through(Search *s, const View *view, const Cone *cone) except? -1 nogil:
    """As `way_through`, by the guide. Along the edge a distance falls by the step at most."""
    cdef const HalfEdge *edge = view.mesh.edges + cone.edge
    cdef Point origin = way_to(view, edge.origin), side = from_to(origin, way_to(view, edge.end))
    cdef double left = least(most(share_of(way_to(view, cone.left), origin, side), 0.0), 1.0)
    cdef double right = most(least(share_of(way_to(view, cone.right), origin, side), 1.0), 0.0)
    cdef double span = length_of(side)
    right = guided_from(s, edge.origin) - right * span + length_of(moved_by(origin, right, side))
    left = guided_from(s, edge.end) - (1 - left) * span + length_of(moved_by(origin, left, side))
    return most(left, right) - 3 * (s.plan.radius + s.plan.margin)
