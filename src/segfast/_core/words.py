"""Wording that reports, pictures and messages share."""


def counted(count: int, one: str, many: str = "") -> str:
    """A count with its noun, as in "1 wall" and "2 walls"."""
    return f"{count} {one if count == 1 else many or one + 's'}"
