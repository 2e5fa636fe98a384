"""Short formulas on several heaps: an XOR, columns of bits, residues, or a difference.

They have so few parameters that a small table decides on them, so they also serve for many heaps.
"""
