name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: python -m pip install ".[test,lint,examples]"
      - if: runner.os == 'Windows'
        run: python .ci/built_by.py clang-cl
      - run: bash .ci/lint
      - run: pytest

  # What a Windows user without clang-cl gets. The NumPy is Blender's, with 32-bit default integers.
  msvc:
    runs-on: windows-2025
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: python -m pip install ".[test]" "numpy==1.*"
        timeout-minutes: 15
        env:
          SEGFAST_CLANG_CL: none
      - run: python .ci/built_by.py MSVC
      - run: pytest

  oldest:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.10"
      - run: python -m pip install ".[test]" numpy==1.23.0
      - run: pytest

  sanitizers:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: bash .ci/portability sanitizers
