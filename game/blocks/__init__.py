"""Pieces, their bodies, their falls and the films of those. Knows no rule of any game."""
