"""Ascon."""
