"""The face parser: its data, synthetic scenes, training and evaluation."""
