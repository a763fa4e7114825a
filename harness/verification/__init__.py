"""Test cases, their words on the wire, and the verdicts."""
