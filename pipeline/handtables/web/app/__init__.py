"""The app and its JSON API, which `handtables serve` runs. The games' logic is elsewhere."""
