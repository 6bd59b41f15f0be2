# The Windows steps of .ci/portability, which reads this file.
#
# setup.py builds as it does on Windows, through setuptools' MSVC support and clang-cl, and Wine
# runs the result in conda-forge's Python. Wine's headers and LLVM's linker stand in for
# Microsoft's, which may not be copied. MSVC itself is not tried.

WINDOWS=$WORK/win-64
LLVM=19

windows_tools() {
    need clang-cl-$LLVM clang-$LLVM clang-tools-$LLVM
    [ -d /usr/include/wine ] || { echo "This step needs Debian's libwine-dev." >&2; exit 1; }
    tools
    conda win-64 win-64 python=3.11
}

# clang_cl_build NAME PLATFORM LINK_COMMAND...
clang_cl_build() {
    local studio=$WORK/$1.studio headers=/usr/include/wine/wine
    mkdir -p "$studio"
    ln -sf "$(command -v clang-cl-$LLVM)" "$studio/clang-cl"
    printf '#!/bin/sh\nexec %s "$@"\n' "${*:3}" >"$studio/link.exe"
    chmod +x "$studio/link.exe"
    # With DISTUTILS_USE_SDK, setuptools takes its tools from PATH. clang-cl reads CL itself.
    # /GS- is there because the check of stack cookies is in Microsoft's static library.
    local flags="-I$WINDOWS/include -imsvc $headers/msvcrt -imsvc $headers/windows -D_UCRT /GS-"
    CL="$flags /FI$PWD/.ci/systems/wine_gaps.h" PATH=$studio:$PATH DISTUTILS_USE_SDK=1 \
        _PYTHON_HOST_PLATFORM=$2 SETUPTOOLS_EXT_SUFFIX=.pyd build "$1" "$TOOLS" --compiler=msvc
}

windows_build() {
    local libraries=/usr/lib/x86_64-linux-gnu/wine/x86_64-windows
    need wine wine wine64
    need lld-link-$LLVM lld-$LLVM
    windows_tools
    clang_cl_build win-64 win-amd64 lld-link-$LLVM /NOENTRY /NODEFAULTLIB \
        "$WINDOWS/libs/python311.lib" $libraries/lib{ucrtbase,winecrt0,ntdll,kernel32}.a
}

# under_wine NUMPY_MAJOR ARGUMENT...: run Windows' Python with the build and that NumPy.
under_wine() {
    local packages=$WORK/win-numpy$1
    # pip reads pytest's needs for Linux, and so would leave out colorama.
    [ -d "$packages" ] || foreign_packages "$packages" win_amd64 "numpy==$1.*" pytest colorama
    # The overrides stop the offers of Mono and Gecko, and choose the C runtime beside Python.
    # Python cannot start on some of the streams that Wine passes on, but can on these.
    WINEPREFIX=$WORK/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml=;ucrtbase=n,b" \
        WINEPATH="Z:$WINDOWS;Z:$WINDOWS/Library/bin" PYTHONPATH="Z:$WINDOWS.lib;Z:$packages" \
        wine "$WINDOWS/python.exe" "${@:2}" </dev/null 2>&1 | cat
}

# windows_check NUMPY_MAJOR: the quickstart and the suite, which runs the pins on each SIMD level.
windows_check() {
    under_wine "$1" -c "$DESCRIBE"
    (cd "$WORK" && under_wine "$1" "Z:$OLDPWD/examples/quickstart.py")
    under_wine "$1" -m pytest -q -rfEs -o "cache_dir=Z:$WORK/win-numpy$1.cache"
}

# With NumPy 1.x, as in Blender up to 5.0, Windows' default integer has 32 bits.
step_windows_numpy1() { windows_build; windows_check 1; }
step_windows_numpy2() { windows_build; windows_check 2; }

# SEGFAST_LINUX_BUILD may name a folder that holds a Linux build of this source, to save making one.
step_windows_speed() {
    windows_build
    [ -n "${SEGFAST_LINUX_BUILD:-}" ] || gcc_build
    # They take turns, so that a busy spell on the machine does not fall on one alone.
    for _ in 1 2 3; do
        PYTHONPATH=${SEGFAST_LINUX_BUILD:-$WORK/gcc.lib} "$TOOLS" .ci/speed.py time
        under_wine 2 .ci/speed.py time
    done >"$WORK/speed.jsonl"
    "$TOOLS" .ci/speed.py compare "$WORK/speed.jsonl"
}

step_windows() {
    step_windows_numpy1
    windows_check 2
    step_windows_speed
}

# The headers serve both CPUs but Python's library does not, so this one is compiled, not linked.
step_windows_arm64() {
    windows_tools
    clang_cl_build win-arm64 win-arm64 true
}
