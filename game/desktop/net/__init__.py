"""Hosting, joining and the lobby, and what other people add to a play screen."""
