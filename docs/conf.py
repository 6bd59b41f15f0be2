"""Sphinx's settings. From the top of a clone: `sphinx-build -W -c docs . build/site`.

The whole clone is the source folder, so that the README is the home page, and a link between two
pages is the same in the repository and on the site.
"""

import sys
from pathlib import Path

import segfast

sys.path.insert(0, str(Path(__file__).parent))

project, release = "segfast", segfast.__version__
root_doc = "README"
include_patterns = ["README.md", "CHANGELOG.md", "docs/*.md", "docs/reference/*.rst"]
exclude_patterns = [".*", "build"]
extensions = [
    "myst_parser",
    "sphinx.ext.autodoc",
    "sphinx.ext.autosummary",
    "sphinx.ext.napoleon",
    "sphinx_copybutton",
    "site_hooks",
]

myst_heading_anchors = 3
smartquotes_action = "D"  # dashes only, so that a quoted value can be copied

default_role = "literal"  # as in Markdown; site_hooks.py makes a link of `Hit`
autodoc_typehints = "none"
autosummary_generate = False
add_function_parentheses = False
toc_object_entries_show_parents = "hide"
napoleon_attr_annotations = False
napoleon_use_ivar = True
napoleon_use_param = False

html_theme = "furo"
html_title = f"segfast {release}"
html_copy_source = html_show_copyright = False
html_static_path, html_css_files = ["site.css"], ["site.css"]
copybutton_prompt_text, copybutton_prompt_is_regexp = r">>> |\.\.\. ?", True
