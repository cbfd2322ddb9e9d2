"""The tools that every session has."""
