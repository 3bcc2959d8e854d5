"""tummple! on the screen."""
