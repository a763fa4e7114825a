"""When and where each step runs."""
