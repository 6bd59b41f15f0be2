"""What any compiled part may use: the allocator, and the probes for tests."""
