# A tag such as v0.2.0 publishes. That needs this file to be a trusted publisher of the project on
# PyPI, with the environment "pypi". Started by hand, it only builds and tests.
name: Wheels

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  wheels:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15, windows-2025, windows-11-arm]
        # A job for each, since one for all would come near GitHub's limit of six hours.
        python: [cp310, cp311, cp312, cp313, cp314, cp314t, cp315, cp315t]
        exclude:
          - { os: windows-11-arm, python: cp310 }  # NumPy has no wheel for it
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    env:
      CIBW_BUILD: ${{ matrix.python }}-*
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: python -m pip install "cibuildwheel==4.4.*"
      - run: python -m cibuildwheel --output-dir wheelhouse
      - uses: actions/upload-artifact@v7
        with:
          name: dist-${{ matrix.os }}-${{ matrix.python }}
          path: wheelhouse/*.whl
          if-no-files-found: error

  sdist:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: python -m pip install auditwheel build patchelf
      - run: bash .ci/wheel
      - run: python -m build --sdist
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: test -f "dist/segfast_geometry-${GITHUB_REF_NAME#v}.tar.gz"
      - uses: actions/upload-artifact@v7
        with:
          name: dist-source
          path: dist/*.tar.gz
          if-no-files-found: error

  publish:
    if: github.event_name == 'push'
    needs: [test, wheels, sdist]
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: dist-*
          path: dist
          merge-multiple: true
      - uses: pypa/gh-action-pypi-publish@release/v1
