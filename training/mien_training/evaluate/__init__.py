"""Controllability, FID, likeness and slider response."""
