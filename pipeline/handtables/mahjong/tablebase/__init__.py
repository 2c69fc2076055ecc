"""Building the tablebase, looking hands up in it, and what it shows."""
