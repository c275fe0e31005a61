"""The API's operations, by subject. Each one's docstring is its description in the reference."""
