"""Play between machines: a server around a host, its client, and what they say to each other."""
