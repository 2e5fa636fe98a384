"""What an impartial game is. The checkers import this, so it holds no solver."""
