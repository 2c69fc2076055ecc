"""The tables in the formats of other tools: SQLite, CSV for PostgreSQL, and game engines."""
