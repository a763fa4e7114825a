"""The regression gate: compares designs with a baseline, and says why they differ."""
