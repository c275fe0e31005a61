"""A campaign's public results and recaps, posted to its Discord channel."""
