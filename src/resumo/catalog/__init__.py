"""Where sessions live, and how they are named, listed and searched."""
