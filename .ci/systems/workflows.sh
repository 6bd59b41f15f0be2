# The rehearsal of GitHub's workflows, for .ci/portability, which reads this file.
#
# Each Linux job gets its runner's Python and compiler from conda-forge, a recent clang on its path, a
# fresh clone of the last commit, and only the packages that the job installs. The sanitizers' job is
# itself a step, which takes the Python and the GCC of the machine that it runs on.
#
#     Workflow  Job         Steps
#     Test      test        newest; on the other systems, macos and windows
#               msvc        windows_numpy1, with clang-cl: MSVC itself cannot be had
#               oldest      oldest
#               sanitizers  sanitizers
#     Wheels    wheels      manylinux, musl, aarch64, free_threaded, macos, windows, windows_arm64
#               sdist       sdist
#               publish     none
#     Site      build       newest
#               publish     none

UBUNTU_GCC=13
MANYLINUX_GCC=14

# runner NAME PYTHON_VERSION GCC_VERSION: become that machine, in a clone. Call it in a subshell.
runner() {
    local home=$WORK/$1.runner
    conda "python$2" linux-64 "python=$2"
    conda "gcc$3" linux-64 "gcc=$3"
    conda clang linux-64 clang
    rm -rf "$home"
    "$WORK/python$2/bin/python" -m venv "$home"
    ln -s "$WORK/clang/bin/clang" "$WORK/gcc$3/bin/gcc" "$home/bin"
    ln -s gcc "$home/bin/cc"
    git clone -q . "$home/checkout"
    cd "$home/checkout" || exit
    export PATH=$home/bin:$PATH
    unset PYTHONPATH CC CFLAGS
}

step_newest() (
    runner newest 3.13 $UBUNTU_GCC
    python -m pip install -q ".[test,lint,examples,docs]"
    bash .ci/lint
    mypy --platform darwin
    mypy --platform win32
    sphinx-build -q -W -c docs . build/site
    python -c "$DESCRIBE"
    pytest -q -rfEs
)

step_oldest() (
    runner oldest 3.10 $UBUNTU_GCC
    python -m pip install -q ".[test]" numpy==1.23.0
    python -c "$DESCRIBE"
    pytest -q -rfEs
)

# As cibuildwheel does it, but for the container: build, repair, and test with pytest alone.
step_manylinux() (
    tools auditwheel build patchelf
    runner manylinux 3.15 $MANYLINUX_GCC
    cd ..
    "$TOOLS" -m build --sdist --outdir . checkout >build.log
    tar -xzf ./*.tar.gz
    python -m pip wheel -q --no-deps ./segfast_geometry-*/
    python checkout/.ci/vectors.py segfast_geometry-*/build
    PATH=$PATH:$WORK/tools/bin bash checkout/.ci/wheel ./*.whl
    python -m pip install -q ./*.whl pytest
    python -c "$DESCRIBE"
    pytest -q -rfEs checkout/tests
)

step_sdist() (
    runner sdist 3.13 $UBUNTU_GCC
    python -m pip install -q auditwheel build patchelf
    bash .ci/wheel
    python -m build --sdist >../build.log
    version=$(sed -n 's/^__version__ = "\(.*\)"/\1/p' src/segfast/__init__.py)
    test -f "dist/segfast_geometry-$version.tar.gz"
)

step_workflows() {
    local step
    for step in newest oldest sanitizers manylinux sdist musl aarch64 free_threaded macos windows \
        windows_arm64; do
        echo "== $step"
        "step_$step"
    done
}
