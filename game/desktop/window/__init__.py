"""The window's loop, its screens and dialogs, its input and its sounds."""
