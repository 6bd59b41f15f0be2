# What a query about lines hands the structure, and what it is offered.

from segfast._core.interrupts cimport Watch
from segfast._exact.shapes cimport Shape

cdef struct Offer:  # a wall that may meet a line; the same pair can come more than once
    int row
    int wall

# A query's own struct starts with this one, and its judge casts the pointer back.
cdef struct Lines:
    const double *first   # each row's first point, as x and y
    const double *second  # its second point, or its direction
    Shape shape           # AIMED, or SEGMENT for any line through two points
    double *reach         # for each row, the t past which nothing matters; the judge may lower it
    int (*judge)(Lines *lines, const Offer *offers, int n) except -1 nogil
    Watch *watch
