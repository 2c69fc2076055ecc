"""Cards from text."""
