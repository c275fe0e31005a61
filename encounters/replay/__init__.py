"""Going through a finished encounter again."""
