"""Sight on large boards."""

from tests.bench import sight_outline


def figures():
    yield from sight_outline.figures()
