"""The mesh tools: the parts of `segfast.mesh`."""
