"""The mesh tools."""
