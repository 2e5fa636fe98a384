"""What a turn-based game is. The checkers import this, so it holds no solver."""
