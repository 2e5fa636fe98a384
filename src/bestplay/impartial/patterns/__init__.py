"""Tables of a game by its heaps, the patterns in them, and attempts to refute those or to prove them."""
