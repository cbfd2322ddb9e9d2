"""One reader per agent. Each turns its files into version 3 entries."""
