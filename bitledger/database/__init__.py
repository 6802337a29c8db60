"""Looking after the database: upgrades, safety copies, and what to say when it fails."""
