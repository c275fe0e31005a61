"""What the hurt are doing, what care they have, and when they will be fit."""
