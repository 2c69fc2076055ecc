"""What opponents hold and do. None of it can be counted exactly, so it rests on measured play."""
