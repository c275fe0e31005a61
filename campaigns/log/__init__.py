"""The one log of a campaign: recording, undoing and showing what happened."""
