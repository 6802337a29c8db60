"""What earlier releases stored and posted, read as it is. Nothing here is for new data."""
