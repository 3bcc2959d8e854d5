"""Pipeline: buy crude oil, build a pipe network, refine and sell."""
