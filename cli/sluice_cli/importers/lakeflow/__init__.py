"""Reads the expectations in a Lakeflow pipeline's source."""
