"""Targets and run configs, as data."""
