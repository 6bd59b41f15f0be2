"""The parts of `segfast.mesh`.

`check` is checking.py, over the searches of faults.py. `stitch` is stitching.py, over cracks.py and
cutting.py. `slice` is slicing.py.
"""
