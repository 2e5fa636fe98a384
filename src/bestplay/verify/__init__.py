"""The checkers: plain code that recomputes a result's claims. They import game types and no solver."""
