"""Reading, writing, editing and showing cards."""
