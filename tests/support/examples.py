"""Where the examples are, and the packages that they need."""

import warnings

import pytest

from support.manual import ROOT

EXAMPLES = ROOT / "examples"


def needs(name):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # pygame uses the deprecated pkg_resources
        return pytest.importorskip(name)
