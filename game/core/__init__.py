"""What every game shares: turns, refusals, chance, files and records."""
