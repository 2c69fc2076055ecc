"""Seeded hands, wins and games, for the tests and the benchmarks."""
