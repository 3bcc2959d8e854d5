"""tummple!: the rules and the bots."""
