"""Finds the secrets in a session's strings, then removes every copy of them. Nothing here uses a network."""
