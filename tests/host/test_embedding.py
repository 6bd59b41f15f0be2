"""A host that ends its interpreter and starts another is told what to do."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

HOST = """
#include <Python.h>
int main(int count, char **words) {
    for (int run = 0; run < 2; run++) {
        Py_Initialize();
        PyRun_SimpleString(words[1]);
        Py_Finalize();
    }
    return 0;
}
"""
TOOL = """
import sys
try:
    import segfast
    print(segfast.orient((0, 0), (1, 0), (0, 1)))
except ImportError as error:
    print(error)
"""
PURGE = "[sys.modules.pop(name) for name in list(sys.modules) if name.startswith('segfast')]"
FOLDER = sysconfig.get_config_var("LIBDIR")
LIBRARY = Path(str(FOLDER), f"libpython{sysconfig.get_config_var('LDVERSION')}.so")


@pytest.mark.skipif(
    not (LIBRARY.exists() and shutil.which("cc")), reason="needs a C compiler and libpython.so"
)
@pytest.mark.parametrize("ending", ["", PURGE], ids=["kept", "purged"])
def test_an_import_after_finalising_says_to_restart(ending, tmp_path):
    (tmp_path / "host.c").write_text(HOST)
    headers = f"-I{sysconfig.get_path('include')}"
    link = [LIBRARY, f"-Wl,-rpath,{FOLDER}"]
    subprocess.run(["cc", headers, "host.c", "-o", "host", *link], cwd=tmp_path, check=True)
    env = os.environ | {"PYTHONHOME": sys.base_prefix, "PYTHONPATH": os.pathsep.join(sys.path)}
    done = subprocess.run(
        [tmp_path / "host", TOOL + ending], env=env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    first, second = done.stdout.splitlines()
    assert first == "1"
    assert second.endswith("Restart the application.")
