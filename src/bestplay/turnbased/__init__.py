"""Games of perfect information for any number of players, by backward induction."""
