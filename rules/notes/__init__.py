"""Reading a referee's numbered notes as places and throw tables."""
