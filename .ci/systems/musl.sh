# The musl step of .ci/portability, which reads this file.
#
# Neither Debian nor conda-forge has a Python for musl, so one is built from Debian's source, once.
# It has only the modules that the tests need, and runs them with NumPy's musllinux wheel.

MUSL=$WORK/musl

# debian_source PACKAGE...: unpack the upstream sources, leaving the system's apt lists alone.
debian_source() {
    local apt=(apt-get -qq -o Dir::Etc::SourceList="$PWD/sources.list" -o Dir::Etc::SourceParts=-
        -o Dir::State::Lists="$PWD/lists" -o Dir::Cache="$PWD" -o APT::Sandbox::User="$(id -un)")
    mkdir -p lists/partial
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Label: Debian' |
        sort -u >sources.list
    "${apt[@]}" update
    "${apt[@]}" source --tar-only "$@"
    for archive in *.orig.tar.*z*; do tar -xf "$archive"; done
}

# Pickled indexes need zlib, and the tests of floating-point modes need ctypes, and so libffi.
musl_python() (
    rm -rf "$MUSL" "$MUSL.source"
    mkdir "$MUSL.source"
    cd "$MUSL.source"
    debian_source python3.11 libffi zlib
    export CC=musl-gcc MAKEFLAGS=-j$(nproc)
    echo "Building Python for musl. The log is $PWD/log."
    exec >log 2>&1
    (cd zlib-*/ && CFLAGS="-O2 -fPIC" ./configure --prefix="$MUSL" --static && make install)
    (cd libffi-*/ && ./configure --prefix="$MUSL" --with-pic --disable-shared --disable-docs \
        --disable-multi-os-directory --disable-exec-static-tramp && make install)
    cd Python-*/
    # Left alone, Python's build would add the folders of glibc's headers and libraries.
    sed -i '/self.add_multiarch_paths()/d' setup.py
    sed -i 's/^ *MULTIARCH=$($CC --print-multiarch.*/MULTIARCH=/' configure
    ./configure --prefix="$MUSL" --build=x86_64-linux-musl --without-ensurepip \
        --disable-test-modules OPT="-O1 -DNDEBUG -fwrapv" CPPFLAGS="-I$MUSL/include" \
        LDFLAGS="-L$MUSL/lib" PKG_CONFIG_LIBDIR="$MUSL/lib/pkgconfig"
    make
    make -j1 install
)

step_musl() {
    local python=$MUSL/bin/python3 packages=$MUSL/lib/python3.11/site-packages
    need musl-gcc musl-tools
    need make make
    tools
    [ -x "$python" ] || musl_python
    # Later wheels pack their relocations in a way that Debian 12's musl, 1.2.3, cannot read.
    [ -d "$packages/numpy" ] || foreign_packages "$packages" musllinux_1_1_x86_64 numpy pytest
    CC="musl-gcc -I$MUSL/include/python3.11" LDSHARED="musl-gcc -shared" SETUPTOOLS_EXT_SUFFIX=.so \
        build musl "$TOOLS"
    check musl "$python" -rfEs
}
