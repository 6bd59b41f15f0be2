"""What the site adds to the pages: a menu, links to the reference, and lists of names."""

import inspect
import pkgutil
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from docutils.statemachine import StringList
from public_names import MODULES, members, public_names
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.ext.autosummary import Autosummary
from sphinx.util import logging

NAMES = {*MODULES, *public_names()}
PAGE_IN_TABLE = re.compile(
    r"^\| (?:\*\*(.+?)\*\* )?\| \[(.+?)\]\((.+?)\.(?:md|rst)\)", re.MULTILINE
)


def add_menu(app: Sphinx, page: str, source: list[str]) -> None:
    """The menu is the README's table of pages."""
    if page == app.config.root_doc:
        menu = ""
        for part, title, path in PAGE_IN_TABLE.findall(source[0]):
            if part:
                menu += f"```\n\n```{{toctree}}\n:hidden:\n:caption: {part}\n\n"
            menu += f"{title} <{path}>\n"
        source[0] += menu.removeprefix("```") + "```\n"


def link_names(app: Sphinx, tree: nodes.document) -> None:
    """Make code such as `level.check` a link, if the reference has that name."""
    for code in list(tree.findall(nodes.literal)):
        known = [name for name in meanings(code) if name in NAMES]
        parent = code.parent
        is_linked = isinstance(parent.parent, addnodes.pending_xref)
        if known and isinstance(parent, nodes.paragraph | nodes.inline) and not is_linked:
            link = addnodes.pending_xref(refdomain="py", reftype="obj", reftarget=known[0])
            code.replace_self(link)
            link += code


def meanings(code: nodes.Element) -> Iterator[str]:
    """The full names that some code may stand for, the nearest first."""
    text, entry = code.astext(), code
    while (entry := entry.parent) is not None:
        if isinstance(entry, addnodes.desc):
            module, owner = entry[0]["module"], entry[0]["fullname"]
            yield f"{module}.{owner}.{text}"
            if text[0].isupper():  # in segfast.mesh, `edges` is an argument and not the function
                yield f"{module}.{text}"
    yield from (f"segfast.{text}", text)


class Summary(Autosummary):
    """A table of names and their first sentences. `level.*` or `Region.*` is all that it has."""

    def run(self) -> list[nodes.Node]:
        names = []
        for line in self.content:
            names.append(owner := line.removesuffix(".*"))
            if owner != line:
                found = pkgutil.resolve_name(f"segfast.{owner}")
                inner = found.__all__ if inspect.ismodule(found) else members(found)
                names += [f"{owner}.{name}" for name in inner]
        self.content, self.options["nosignatures"] = StringList(names), None
        return super().run()


def check_complete(app: Sphinx, env: Any) -> None:
    for name in NAMES - {*env.domains["py"].objects}:
        logging.getLogger(__name__).warning(f"the reference lacks {name}")


def copy_home_page(app: Sphinx, error: Exception | None) -> None:
    if error is None and app.builder.format == "html":
        shutil.copy(Path(app.outdir, "README.html"), Path(app.outdir, "index.html"))


def setup(app: Sphinx) -> None:
    app.add_directive("summary", Summary)
    app.connect("source-read", add_menu)
    app.connect("doctree-read", link_names)
    app.connect("env-check-consistency", check_complete)
    app.connect("build-finished", copy_home_page)
