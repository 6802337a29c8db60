"""Real servers that are killed, raced and starved: `make stress`. See `docs/faults.md`."""
