"""One module a topic. Each has a `measure()` that yields measurements."""
