"""A session as a page, as Markdown, as a portable file and as a dump."""
