"""A thin reader for each format of logs."""
