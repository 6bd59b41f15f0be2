"""The insides of the level tools. What needs only planar geometry is in `_planar`."""
