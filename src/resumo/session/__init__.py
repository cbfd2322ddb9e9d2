"""Entries, their tree, the rebuilt context, and the append-only file that holds them."""
