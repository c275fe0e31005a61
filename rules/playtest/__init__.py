"""Walking the party through a whole adventure many times, with the tactics and triggers of the table."""
