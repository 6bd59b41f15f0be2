"""The batch driver."""
