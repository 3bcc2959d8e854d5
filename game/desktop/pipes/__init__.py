"""Pipes, as Pipeline and the puzzles both draw them."""
