"""Forms. They read what was typed through `scoring.reading`, and leave the rules to services."""
