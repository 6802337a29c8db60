"""Taking data in and out: session files, spreadsheets and backups."""
