"""Blocks on a mat, as tummple! and the sandbox both show and aim them."""
