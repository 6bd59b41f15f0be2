"""What a mesh encloses: a weight for each triangle, and the open edges, for `MeshIndex.contains`.

Start with winding.py, which calls the rest.
"""
