"""The screens around the games: menu, new game, library, settings."""
