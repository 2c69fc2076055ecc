"""The release, for every layer to name."""

VERSION = "0.4.0"
