"""Solvers for a game that is written down as a matrix."""
