"""Rigid pieces: shapes, contacts, statics and the pybullet world. Knows no rule."""
