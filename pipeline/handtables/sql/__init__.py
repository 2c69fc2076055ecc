"""Connections, macros, running queries and saved queries."""
