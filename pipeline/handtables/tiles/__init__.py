"""The mathematics of mahjong: arrays in, arrays out."""
