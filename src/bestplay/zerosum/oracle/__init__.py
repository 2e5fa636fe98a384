"""Solvers that see a game only through its payoffs and two best-response oracles."""
