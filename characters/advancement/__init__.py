"""Experience: awarding it, and spending it on a card."""
