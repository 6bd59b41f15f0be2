"""The level tools."""
