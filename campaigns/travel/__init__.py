"""The places of the region, and where the party is among them. The rest of travel is in `encounters/travel`."""
