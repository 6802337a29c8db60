"""What `tests/test_junk.py` sends, and where."""
