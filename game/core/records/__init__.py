"""Records: one JSON Lines file per game, only ever appended to."""
