"""What only the person playing sees: the pointer, the prompt, the log and the scores."""
