"""The hardware: a folder for each cipher."""
