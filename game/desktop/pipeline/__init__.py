"""Pipeline on the table."""
