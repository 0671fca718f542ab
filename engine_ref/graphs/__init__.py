"""Capturing decode steps, holding the graphs, and choosing between a replay and an eager step."""
