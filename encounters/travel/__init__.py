"""The region: its map and its ways, journeys along them, and what is met there."""
