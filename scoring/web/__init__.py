"""How views answer: access, forms, writes, polling and paging."""
