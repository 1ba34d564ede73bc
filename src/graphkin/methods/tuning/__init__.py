"""Fits the weights of the signals and the threshold to checked pairs."""
