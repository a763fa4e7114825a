"""Stored results, and the rankings made from them."""
