"""The build: its choice of compiler, its flags, and what they produce."""
