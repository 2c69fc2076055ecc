"""Every hold'em hand on every street: its index, and its strength."""
