"""The ARADI block cipher."""
