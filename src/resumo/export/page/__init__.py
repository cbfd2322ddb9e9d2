"""The exported page: one self-contained HTML file that reads well and holds the whole session."""
