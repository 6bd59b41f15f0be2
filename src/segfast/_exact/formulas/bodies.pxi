# A ball or a capsule that moves among triangles.
