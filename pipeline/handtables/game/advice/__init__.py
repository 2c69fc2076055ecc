"""The value of each legal action at a real table. `solve_kernel.py` states the recurrence."""
