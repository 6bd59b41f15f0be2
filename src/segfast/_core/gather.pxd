# The loads and stores of gather.h. Each moves LANES points.

from libc.stdint cimport uint8_t, uint64_t

cdef extern from "gather.h" nogil:
    Py_ssize_t hidden "sf_hidden"(Py_ssize_t place)  # the compiler forgets where it came from
    void gather_points "sf_gather_points"(const char *points, Py_ssize_t stride,
                                          const uint8_t *rows, double *x, double *y)
    void scatter_points "sf_scatter_points"(const double *x, const double *y, const uint8_t *rows,
                                            double *points)

    const bint LOADS_PACKED "SF_LOADS_PACKED"  # without it, the next three do nothing
    void load_points "sf_load_points"(const char *points, double *x, double *y)
    void put_in_order "sf_put_in_order"(double *x)
    uint64_t bits_in_order "sf_bits_in_order"(uint64_t bits)
