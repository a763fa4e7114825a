"""From a design's name to its stored result."""
