"""Balls and capsules that sweep and slide through a mesh."""
