"""The window: shell, widgets, the replay viewer, and one folder per game."""
