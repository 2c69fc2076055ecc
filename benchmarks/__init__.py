"""Speed, as a ratio to a peer or a stated baseline in the same run."""
