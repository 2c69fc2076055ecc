"""Solitaire mahjong, solved for every hand."""
