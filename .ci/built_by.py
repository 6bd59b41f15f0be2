"""Fail unless the installed segfast was built by the named compiler: `built_by.py clang-cl`.

A Windows build falls back to MSVC when clang-cl is missing. It passes every test, only slowly.
"""

import sys

import segfast

compiler = segfast.build_info()["compiler"]
if compiler.split()[0] != sys.argv[1]:
    sys.exit(f"segfast was built by {compiler}, not by {sys.argv[1]}.")
print(f"segfast was built by {compiler}.")
