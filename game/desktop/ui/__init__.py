"""The flat layer over the table: panels, text and controls."""
