"""The search structure and everything that walks it."""
