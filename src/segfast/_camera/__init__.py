"""The parts of `segfast.camera`. Only `views` needs NumPy."""
