"""The build's real flags in Clang's `cl` mode, on sources that need none of Microsoft's headers."""

import re
import shutil
import subprocess

import pytest

from support.project import CORE, toolchain

CLANG = shutil.which("clang")
pytestmark = pytest.mark.skipif(not CLANG, reason="needs clang")

TARGETS = [*(("win-amd64", level) for level in toolchain.LEVELS), ("win-arm64", "baseline")]
FUSED = re.compile(r"\bv?fmadd")
MULTIPLY_ADD = "double f(double a, double b, double c) { return a * b + c; }"
# Our headers need no more of <math.h> and <string.h> than this. Clang brings its other headers.
MACHINE = """
double fma(double, double, double);
void *memcpy(void *, const void *, unsigned long long);
float fabsf(float), sqrtf(float);
#include "lanes.h"
const char *compiler = SF_COMPILER;
int levels(void) { return sf_simd_levels(); }
void reset_mode(void) { sf_set_mode((sf_get_mode() & ~SF_MODE_BITS) | SF_DEFAULT_MODE); }
int first_marked(const double *marks) { return sf_lowest_bit(sf_sign_bits(marks, 16)); }
"""


@pytest.fixture
def assemble(tmp_path):
    """Compile C as the build would, and give the assembly. An error is a CalledProcessError."""
    for header in "math.h", "string.h":
        (tmp_path / header).touch()

    def run(source, platform, level, without=None, extra=()):
        (tmp_path / "probe.c").write_text(source)
        flags = [f for f in toolchain.compile_flags("clang-cl", level, platform) if f != without]
        command = [CLANG, "--driver-mode=cl", "/c", "/Faprobe.s", "/FA", "/Tcprobe.c", *flags]
        command += ["-I.", f"-I{CORE}", "/clang:-ffreestanding", "/DSF_BUILT_AVX", *extra]
        command += ["-Werror=unknown-argument", "-Werror=unused-command-line-argument"]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True)
        return (tmp_path / "probe.s").read_text()

    return run


@pytest.mark.parametrize(("platform", "level"), TARGETS)
def test_nothing_is_fused(platform, level, assemble):
    # Baseline x86-64 has nothing to fuse with, unless the user's own flags add it.
    fma = ["/clang:-mfma"] if platform == "win-amd64" else []
    assert not FUSED.search(assemble(MULTIPLY_ADD, platform, level, extra=fma))
    unguarded = {"without": "/clang:-ffp-contract=off", "extra": [*fma, "/fp:precise"]}
    assert FUSED.search(assemble(MULTIPLY_ADD, platform, level, **unguarded))


@pytest.mark.parametrize(
    ("level", "register"), [("baseline", "xmm"), ("avx2", "ymm"), ("avx512", "zmm")]
)
def test_loops_use_their_levels_widest_vectors(level, register, assemble):
    loop = "void f(double *x, int n) { for (int i = 0; i < n; i++) x[i] *= x[i]; }"
    assert max(re.findall(r"mulpd\s+%?([xyz]mm)", assemble(loop, "win-amd64", level))) == register


@pytest.mark.parametrize(("platform", "level"), TARGETS)
def test_our_headers_compile_and_name_clang_cl(platform, level, assemble):
    assert '"clang-cl ' in assemble(MACHINE, platform, level)


@pytest.mark.parametrize(
    ("platform", "extra", "message"),
    [("win32", [], "needs a 64-bit target"), ("win-amd64", ["/D_M_FP_FAST"], "no /fp:fast")],
)
def test_an_unfit_build_stops_with_a_clear_error(platform, extra, message, assemble):
    with pytest.raises(subprocess.CalledProcessError) as failure:
        assemble(MACHINE, platform, "baseline", extra=extra)
    assert message in re.search(r"error.*", failure.value.stderr)[0]


def test_a_long_inline_function_is_inlined_even_on_a_rare_path(assemble):
    source = f"""
    static CYTHON_INLINE double formula(double x) {{ {"x = x * x + 1;" * 500} return x; }}
    double f(double x) {{ return formula(x); }}
    double g(double x) {{ return __builtin_expect(x < 0, 0) ? formula(x) + 1 : x; }}
    """
    assert "formula" not in assemble(source, "win-amd64", "baseline")
