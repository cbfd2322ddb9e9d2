"""Real models, through pydantic-ai. Its types and its slow import stay inside this package."""
