"""Fits every set of weights that the product ships. `make models` runs all the scripts."""
