"""Redacting a session, sending it somewhere, and taking it back."""
