"""Large optional tables: built on request, never held whole, and checked as they are read."""
