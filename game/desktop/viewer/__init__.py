"""The replay viewer and its exports."""
