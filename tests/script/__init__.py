"""The engine-script strings."""
