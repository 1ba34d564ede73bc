"""Builds the scorer's data file from public tracks, tasks derived from them, and generated tables."""
