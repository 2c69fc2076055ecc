"""The optional tables of hand strength: building, checking and reading them."""
