"""The pipe puzzles in the window."""
