"""The course: short chapters, each played from a prepared position under the real rules."""
