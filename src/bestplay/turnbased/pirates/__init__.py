"""The pirates' bargain."""
