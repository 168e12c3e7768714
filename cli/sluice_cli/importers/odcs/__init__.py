"""Reads a contract of the Open Data Contract Standard."""
