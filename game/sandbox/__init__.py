"""Free building with tummple!'s pieces, as a game for one, so that any fall can be a record."""
