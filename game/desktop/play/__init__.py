"""The screen on which any game is played."""
