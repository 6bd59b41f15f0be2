"""This build's compiler, and the SIMD level in use. A module whose name ends in one is for it."""

import os
import sys

interpreter = sys  # the module outlives the interpreter that first loads it
compiler = COMPILER.decode()
simd_available = ("baseline", "avx2", "avx512")[:1 + simd_levels()]
simd = os.environ.get("SEGFAST_SIMD") or simd_available[len(simd_available) - 1]
if simd not in simd_available:
    raise ValueError(
        f"SEGFAST_SIMD is {simd!r}, but this machine has only {', '.join(simd_available)}")


def compiled_for_simd(str name):
    """Import the module of this name and the level in use."""
    __import__(f"{name}_{simd}")
    return sys.modules[f"{name}_{simd}"]
