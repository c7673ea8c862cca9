"""Trains the networks that redraw the mouth and the eyes."""
