# Offering the walls near a line, such as the path of a circle, roughly in order from its start.

from libc.math cimport fabs

from segfast._core.interrupts cimport Watch
from segfast._exact.shapes cimport Point
from segfast._grid.cells cimport Grid, most

cdef enum:
    RECENT = 16  # walls remembered, so that one in several cells is seldom offered again
    SHORT = 2    # cells; a band no longer than this is one section, over the cells of its box

cdef struct Band:  # a query's own struct starts with this one
    Point origin
    Point step     # finite, and rounded at most once
    double radius
    # The t past which nothing matters, above zero. The judge may lower it, or end the search by
    # making it minus infinity.
    double reach
    int (*judge)(Band *band, int wall) except -1 nogil
    Watch *watch
    int[RECENT] recent  # for the search's own use

# Offer every wall that comes within the radius of the line, at a t from 0 to its reach.
cdef int offer_near(const Grid *grids, Band *band) except -1 nogil


cdef inline bint is_short(const Grid *g, const Band *band) noexcept nogil:
    """Whether the band is searched in one go, so that a lower reach would spare no offer."""
    return (most(fabs(band.step.x) * g.scale[0], fabs(band.step.y) * g.scale[1]) * band.reach
            <= 2 * SHORT)
