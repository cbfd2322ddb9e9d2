"""The full-screen list in which a session is found and chosen."""
