"""Play by post: who is awaited and until when, the move that goes on without them, and what they missed."""
