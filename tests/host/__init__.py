"""Life inside a host application."""
