"""Bricks & Barrels: the games, the lab, the desktop and the commands."""
