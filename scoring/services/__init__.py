"""Every write: one function for each action, in one transaction."""
