"""What the API takes and gives. Nothing leaves the server that is not a field of one of these."""
