"""The generator's losses and training loop."""
