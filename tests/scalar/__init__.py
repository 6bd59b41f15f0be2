"""What belongs to the single calls alone."""
