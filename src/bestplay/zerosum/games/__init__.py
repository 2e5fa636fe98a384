"""The types of zero-sum game. They hold rules and payoffs, and no solver."""
