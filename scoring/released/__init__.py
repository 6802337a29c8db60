"""What earlier releases stored and posted, read as it is."""
