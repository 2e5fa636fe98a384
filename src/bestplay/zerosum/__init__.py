"""Two-player zero-sum games. The row player maximises."""
