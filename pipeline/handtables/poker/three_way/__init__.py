"""Building and reading the tables of three players all in."""
