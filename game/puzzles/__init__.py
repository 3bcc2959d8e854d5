"""The pipe puzzles: turn pieces until the water gets through."""
