"""What any part may use: memory, sorting, buckets, interrupts, layers and the CPU."""
