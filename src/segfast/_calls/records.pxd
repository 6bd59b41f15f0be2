# Making the named results of results.py, and the enumerations' members, from compiled code.
#
# Both are asked for by the name of their class, which is loaded on first use so that
# `import segfast` does not pay for it.

cdef class Record:
    cdef int dim  # of its points; 0 until it is filled, and -1 if it has none


# A record that holds a copy of an answer struct, whose points have `dim` coordinates. The struct
# must have a Point for each of the record's points and a double for each other field, in order.
cdef object new_record(str name, int dim, const void *answer)
# The same for a record whose first field is the index of what a search found. `rest` lacks it.
cdef object new_indexed_record(str name, int dim, Py_ssize_t index, const void *rest)

# The member of an enumeration of codes.py.
cdef object member(str name, double code)
