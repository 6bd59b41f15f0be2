"""What PyInstaller needs to freeze a program that uses segfast. An entry point leads it here."""

from pathlib import Path


def hook_folders() -> list[str]:
    """The folder is no package, so that a tool that imports all our modules passes it by."""
    return [str(Path(__file__).with_name("hooks"))]
