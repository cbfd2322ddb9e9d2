"""The loop that talks to a model and runs its tools."""
