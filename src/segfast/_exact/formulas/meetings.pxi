# Two triangles: whether they meet, and how.
