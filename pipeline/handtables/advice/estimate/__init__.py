"""The value of a hand that is too far to search, as a blend of typical hands."""
