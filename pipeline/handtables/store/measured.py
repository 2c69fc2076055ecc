"""Where the file of measured play that we ship lies."""

from pathlib import Path

SHIPPED = Path(__file__).with_name("measured_play.txt")
