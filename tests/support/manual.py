"""The manual as the tests see it, so that they run the very code that it prints."""

import doctest
import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), ROOT / "CHANGELOG.md"]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def examples(page):
    """The pycon blocks of a page as one doctest, with the page's line numbers."""
    text, kept = page.read_text(encoding="utf-8"), ""
    for block in FENCED.finditer(text):
        if block[1] == "pycon":
            kept += "\n" * (text.count("\n", 0, block.start(2)) - kept.count("\n")) + block[2]
    return doctest.DocTestParser().get_doctest(kept, {}, page.name, str(page), 0)


def definitions(name):
    """The source of a page's imports and functions."""
    sources = [example.source for example in examples(ROOT / "docs" / name).examples]
    return "".join(s for s in sources if s.startswith(("import ", "from ", "def ")))


def recipe(name, function):
    """A function that a page defines."""
    namespace = {}
    exec(definitions(name), namespace)
    return namespace[function]
