"""Tiles from text and as text. `tiles.hand` defines mpsz."""
