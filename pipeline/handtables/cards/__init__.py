"""The mathematics of poker: arrays in, arrays out."""
