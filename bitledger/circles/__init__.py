"""Many ledgers on one server. A circle is a database, which a request chooses once."""
