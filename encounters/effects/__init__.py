"""Writing throw tables and triggers, and the referee's hand on them in play."""
