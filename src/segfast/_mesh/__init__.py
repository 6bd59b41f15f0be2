"""The parts of `segfast.mesh`.

`inspect` is inspecting.py, over clashes.pyx and `stitch`. `stitch` is stitching.py, over cracks.py
and cutting.py. `check` is checking.py, over the searches of faults.py. `slice` is slicing.py.
"""
