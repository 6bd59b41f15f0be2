"""What is read as a point, a number or a list of rows."""
