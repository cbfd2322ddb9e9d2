"""Export, dump, share, fork, find and resume coding-agent sessions."""

__version__ = "0.1.0"
