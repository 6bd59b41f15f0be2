"""Welding: making vertices that are near each other one, by moving each onto a *leader*."""

from segfast._core.arrays cimport items_of
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._core.machine cimport INFINITY
from segfast._exact.predicates.walls cimport is_within
from segfast._exact.shapes cimport Wall, start_of
from segfast._grid.scene cimport JUDGING, Scene
from segfast._query.walls.pairs cimport Neighbourhoods

from segfast._input.arrays import np


def weld(Scene points not None, radii, leashes=INFINITY):
    """For a scene of points, the leader of each. Radii and leashes are one number, or one a point.

    A point is near another if that is within its radius, and it is within the other's leash. In
    order, a point without a leader takes the first leader near it, or else leads itself. The near
    points that have no leader go with it, so a cluster is listed once. No point moves more than
    two radii; with one radius for all and no leash, none moves more than one.
    """
    result = np.full(len(points), -1, np.intc)
    radii, leashes = np.full(len(points), radii, float), np.full(len(points), leashes, float)
    cdef int *leader = <int *>items_of(result, sizeof(int))
    cdef const double *radius = <double *>items_of(radii, sizeof(double))
    cdef const double *leash = <double *>items_of(leashes, sizeof(double))
    cdef const Wall *dots = points.walls.walls  # each point is a wall of no length
    cdef Neighbourhoods around = Neighbourhoods(points, None, 0.0)
    cdef Watch watch = lone_watch()
    cdef int *near
    cdef int i, k, other, first, count
    with nogil:
        for i in range(points.walls.count):
            if leader[i] >= 0:
                continue
            around.broad.radius = radius[i]
            around.list_near(i, &watch)
            near, first, count = <int *>around.found.data, i, 0
            for k in range(<int>around.found.count):
                other = near[k]
                if (leash[other] >= radius[i]
                        or is_within(start_of(dots + i), dots + other, leash[other])):
                    near[count], count = other, count + 1
                    first = min(first, other) if leader[other] == other else first
                tick(&watch, JUDGING)
            for k in range(count):
                if leader[near[k]] < 0:
                    leader[near[k]] = first
    return result
