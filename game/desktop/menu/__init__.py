"""The main menu and the list of recorded games."""
