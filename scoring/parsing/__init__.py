"""One reader for each kind of thing that people type, shared by forms, files and commands."""
