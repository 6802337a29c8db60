"""A made-up circle of friends, whose nights the rules engine really plays."""
