"""Run mypy's stubtest on the installed package: its stubs must say what its modules hold."""

import sys
import tempfile
from pathlib import Path

from mypy import stubtest

ALLOWED = [
    r"segfast\..*\.__pyx_capi__",  # Cython adds this to its modules
    r"segfast\..*\.(Path|Shape)",  # aliases that only annotations use
    r"segfast\._(calls|input)\.hints",  # and files of them
    r"segfast(\.batch|\._calls\.single)?\.__all__",  # these are worked out at run time
    # It only raises, which is None to a type checker.
    r"segfast\.(batch\.\w+|.*\.(ArrayRecord|Pairs|Split|Stitched))\.__iter__",
    r"segfast\._light\.rims\.regular_ring",  # to mypy, a cached function takes any arguments
]


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        allowlist = Path(folder, "allowlist")
        allowlist.write_text("\n".join(ALLOWED), encoding="utf-8")
        arguments = ["segfast", f"--allowlist={allowlist}", "--ignore-disjoint-bases"]
        return stubtest.test_stubs(stubtest.parse_options([*arguments, *sys.argv[1:]]))


if __name__ == "__main__":
    sys.exit(main())
