"""Video poker: draws, pay tables and best play."""
