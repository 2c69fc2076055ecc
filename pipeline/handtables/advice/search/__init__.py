"""The value of a hand that is near ready, from all the hands that it may become."""
