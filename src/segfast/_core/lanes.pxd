# The vector operations of lanes.h.

from libc.stdint cimport uint64_t

cdef extern from "lanes.h" nogil:
    int lowest_bit "sf_lowest_bit"(uint64_t bits)  # the place of the lowest that is set
    uint64_t sign_bits "sf_sign_bits"(const double *x, int n)
    void to_bytes "sf_to_bytes"(const double *x, int n, char *bytes)
    void count_up "sf_count_up"(void *eight, uint64_t first)

    ctypedef struct Floats "sf_floats":  # eight of them
        pass

    Floats load "sf_load"(const float *eight)
    Floats splat "sf_splat"(float x)
    void store "sf_store"(float *eight, Floats x)
    Floats plus "sf_plus"(Floats x, Floats y)
    Floats minus "sf_minus"(Floats x, Floats y)
    Floats times "sf_times"(Floats x, Floats y)
    Floats over "sf_over"(Floats x, Floats y)
    Floats times_plus "sf_times_plus"(Floats x, Floats y, Floats z)  # fused where that is free
    Floats times_minus "sf_times_minus"(Floats x, Floats y, Floats z)
    Floats least8 "sf_least8"(Floats x, Floats y)
    Floats most8 "sf_most8"(Floats x, Floats y)
    Floats magnitude "sf_magnitude"(Floats x)
    Floats root8 "sf_root"(Floats x)
    Floats swap_halves "sf_swap_halves"(Floats x)
    unsigned at_most "sf_at_most"(Floats x, Floats y)
    float lowest_of "sf_lowest_of"(Floats x)
    int lowest_lane "sf_lowest_lane"(Floats x)
    Floats if_at_most "sf_if_at_most"(Floats x, Floats y, Floats yes, Floats no)
    Floats infinite_from "sf_infinite_from"(size_t lane)  # and zero before it
    size_t compact "sf_compact"(
        unsigned lanes, Floats keys, const int *values, float *to_keys, int *to_values)
