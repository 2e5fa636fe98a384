"""Solvers that work on the decision DAGs of a structured game."""
