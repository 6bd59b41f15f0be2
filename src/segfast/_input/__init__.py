"""Points, lists and arrays, read one way for every caller."""
