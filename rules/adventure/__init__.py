"""What a referee prepares so that things happen in play: effects, throw tables and triggers."""
