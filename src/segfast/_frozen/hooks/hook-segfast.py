"""PyInstaller finds modules by reading import statements, and most of ours leave it none to read.

They are imported by compiled code, or by a name that is put together at run time.
"""

from PyInstaller.utils.hooks import can_import_module, collect_dynamic_libs, collect_submodules

# Without NumPy the parts that need it cannot be imported, and are rightly left out.
hiddenimports = collect_submodules("segfast", on_error="ignore")
hiddenimports += filter(can_import_module, ["compression.zstd", "backports.zstd"])  # for Tiled maps
# The builds for SIMD levels lie in folders that are not packages.
binaries = collect_dynamic_libs("segfast", search_patterns=["avx*/*.so", "avx*/*.pyd"])
