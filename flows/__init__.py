"""HDL in, figures out. Nothing here knows a cipher."""
