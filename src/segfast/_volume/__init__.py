"""What a mesh encloses: the study of its sheets that `MeshIndex.contains` needs."""
