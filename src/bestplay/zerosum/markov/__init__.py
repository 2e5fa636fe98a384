"""Markov games."""
