"""Playing an encounter many times with the real resolvers, for any rule set that has tactics."""
