"""The ways in which the structure offers walls to a query, which then judges them."""
