"""From a rule in Python to its moves as linear conditions, by symbolic execution."""
