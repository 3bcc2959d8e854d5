"""The game in plain words, for prompts, cards and the log."""
