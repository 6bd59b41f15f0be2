# The label of a piece, as LABEL in pieces.py, which says what the fields mean.

cdef struct Label:
    int source
    int polygon
    int count
