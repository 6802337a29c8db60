"""How values read on a screen, in the reader's language."""
