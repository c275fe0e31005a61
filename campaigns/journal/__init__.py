"""Pages of Markdown about places, people, handouts and sessions."""
