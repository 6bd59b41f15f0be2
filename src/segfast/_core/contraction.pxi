# The single calls and the batch loops include this, so that a test can ask the finished build, at
# each SIMD level, whether its compiler fused a product with a sum. The error bounds assume not.


def _multiply_add(double a, double b, double c):
    """a * b + c as this module's arithmetic computes it, which must be with two roundings."""
    return a * b + c
