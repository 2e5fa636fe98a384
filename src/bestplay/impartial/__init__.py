"""Impartial games, by Sprague–Grundy theory."""
