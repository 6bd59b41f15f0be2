"""The `segfast` command, which is also `python -m segfast`."""

from __future__ import annotations

import argparse
import io
import sys
from collections.abc import Sequence

from segfast import __version__
from segfast._check import command


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="segfast", description="Exact geometry for game tools.")
    parser.add_argument("--version", action="version", version=f"segfast {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    check = commands.add_parser("check", help="check a Tiled map", description=command.DESCRIPTION)
    command.add_arguments(check)
    options = parser.parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may lack a name's letters
    return command.run(options)


if __name__ == "__main__":
    sys.exit(main())
