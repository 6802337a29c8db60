"""Games in which everyone adds up their own points, such as Hearts."""
