"""The people of the story: the characters whom the party meets, and no player plays."""
