"""The board as any rule set has it: a plane measured in table inches, and what is drawn on it."""
