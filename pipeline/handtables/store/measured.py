"""Where the model file that we ship lies."""

from pathlib import Path

SHIPPED = Path(__file__).with_name("advice_model.txt")
