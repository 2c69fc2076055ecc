"""Pages for a browser: the static site."""
