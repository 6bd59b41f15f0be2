"""MeshIndex, EdgeIndex and BoxIndex."""
