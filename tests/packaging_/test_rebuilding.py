"""A second build repeats only the work that a change calls for."""

import os
import platform
import shutil

import pytest

from support import project

pytestmark = [project.can_build, pytest.mark.skipif(not shutil.which("cc"), reason="needs cc")]


def test_only_a_change_to_our_own_source_rebuilds_a_module(tmp_path):
    project.make(tmp_path, first="", second="")
    package = tmp_path / "src" / "tiny"
    (package / "__init__.py").touch()
    (package / "part.pxi").touch()
    (package / "second.pyx").write_text('cimport theirs\ninclude "part.pxi"\n')
    (package / "first.pyx").write_text("from tiny cimport outer\n")
    (package / "outer.pxd").write_text("from tiny.inner cimport (\n    Kind,\n)\n")
    (package / "inner.pxd").write_text("ctypedef int Kind\n")
    elsewhere = tmp_path / "site-packages"
    elsewhere.mkdir()
    (elsewhere / "theirs.pxd").touch()

    def dates():
        return {path.name: path.stat().st_mtime_ns for path in tmp_path.glob("lib/tiny/*.so")}

    def rebuilt_after_a_change_to(*paths):
        before = dates()
        for path in paths:  # whatever the clock's resolution, it is now newer than what was built
            os.utime(path, ns=(0, max(before.values()) + 10**10))
        project.build(tmp_path, PYTHONPATH=str(elsewhere))
        return sorted(name.split(".")[0] for name, _ in dates().items() - before.items())

    assert rebuilt_after_a_change_to() == ["first", "second"]
    # pip installs Cython, and so its declarations, anew for each build.
    assert rebuilt_after_a_change_to(elsewhere / "theirs.pxd") == []
    assert rebuilt_after_a_change_to(package / "part.pxi") == ["second"]
    assert "first" in rebuilt_after_a_change_to(package / "inner.pxd")


def test_only_builds_the_modules_that_match_and_refuses_none(tmp_path):
    project.make(tmp_path, first="", second="")
    project.build(tmp_path, command=["build_ext", "--only=sec"])
    assert [path.name.split(".")[0] for path in tmp_path.glob("lib/tiny/*.so")] == ["second"]
    with pytest.raises(AssertionError, match="No module's name matches"):
        project.build(tmp_path, command=["build_ext", "--only=third"])


@pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86-64 has several levels")
def test_a_level_that_is_dropped_leaves_no_build_behind(tmp_path):
    project.make(tmp_path, first="avx2", second="avx2")
    project.build(tmp_path, command=["build_ext", "--only=tiny.first|tiny.second"])
    assert len([*tmp_path.glob("lib/tiny/avx2/*")]) == 2, "a plain name chooses every level"
    (tmp_path / "src" / "tiny" / "first.pyx").write_text("")
    project.build(tmp_path)
    assert [path.name.split(".")[0] for path in tmp_path.glob("lib/tiny/avx2/*")] == ["second"]
