"""What the other seats show, what they may wait on, and what they will do."""
