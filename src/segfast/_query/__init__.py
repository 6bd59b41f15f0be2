"""The queries of the indexes. A structure offers items, and a query judges them."""
