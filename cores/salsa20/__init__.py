"""Salsa20."""
