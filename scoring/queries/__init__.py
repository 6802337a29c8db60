"""Reads, shaped for screens."""
