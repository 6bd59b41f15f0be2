"""The rules by which the source and the tests are arranged."""
