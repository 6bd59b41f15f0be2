"""The three arithmetics that each formula is compiled for."""
