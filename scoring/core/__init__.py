"""The reads and writes of the ledger that every feature shares."""
