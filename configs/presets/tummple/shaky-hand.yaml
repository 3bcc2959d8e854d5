# The held piece sways far, so that every placement must be timed.
placing: {sway_mm: 4}
