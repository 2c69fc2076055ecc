"""The model behind danger and advice. Nothing here is exact."""
