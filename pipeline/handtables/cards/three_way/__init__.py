"""Three hold'em players all in: their finishing orders, and the equilibrium of push or fold."""
