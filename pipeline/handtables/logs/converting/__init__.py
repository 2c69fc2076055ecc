"""Writing settled games as mjai or as Tenhou's JSON."""
