"""Every example in a docstring runs as a user would paste it, in compiled modules too."""

import doctest
import importlib
import inspect
import pkgutil

import pytest

import segfast

from support.manual import ROOT


def modules():
    names = [found.name for found in pkgutil.walk_packages(segfast.__path__, "segfast.")]
    return [segfast, *map(importlib.import_module, names)]


def is_ours(value):
    return str(getattr(value, "__module__", "")).partition(".")[0] == "segfast"


def documented(module):
    """Names and objects, since doctest's own finder loses what is re-exported."""
    yield module.__name__, module
    for name, value in vars(module).items():
        if is_ours(value) and callable(value):
            yield f"{value.__module__}.{name}", value
            for member in vars(value) if inspect.isclass(value) else ():
                yield f"{value.__module__}.{name}.{member}", getattr(value, member, None)


def docstrings():
    """Each text with examples, once, and the name that it belongs to."""
    found = {}
    for module in modules():
        for name, value in documented(module):
            text = getattr(value, "__doc__", None)
            ours = is_ours(value) or value is module or inspect.isdatadescriptor(value)
            if (ours or inspect.ismethoddescriptor(value)) and ">>> " in str(text):
                found.setdefault(text, name)
    return found


DOCSTRINGS = docstrings()


@pytest.mark.parametrize("text", DOCSTRINGS, ids=DOCSTRINGS.values())
def test_examples_print_what_the_docstring_shows(text, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    test, failures = doctest.DocTestParser().get_doctest(text, {}, DOCSTRINGS[text], None, 0), []
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
    assert runner.run(test, out=failures.append).failed == 0, "".join(failures)


def prompts(text):
    return {line.strip() for line in text.splitlines() if line.lstrip().startswith(">>> ")}


def test_no_example_in_the_source_is_left_out():
    sources = (ROOT / "src").rglob("*.p*")
    texts = [p.read_text("utf-8") for p in sources if p.suffix in (".py", ".pyx", ".pxd", ".pxi")]
    written = prompts("\n".join(texts))
    assert written
    assert written - prompts("\n".join(DOCSTRINGS)) == set()
