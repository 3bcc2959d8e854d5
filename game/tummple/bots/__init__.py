"""The computer players of tummple!."""
