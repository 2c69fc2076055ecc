"""Naming, ranking and counting hands."""
