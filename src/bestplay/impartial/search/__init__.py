"""Searches that need nothing but the plain rules."""
