"""The tables in the formats of other tools: DuckDB, a bundle, SQLite, PostgreSQL, game engines."""
