"""Reading and checking Tiled maps, on small ones that the tests write."""
