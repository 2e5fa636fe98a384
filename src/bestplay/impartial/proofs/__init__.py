"""Proofs, for all positions at once, about rules that are linear in their heaps."""
