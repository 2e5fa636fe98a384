"""Check proofs about impartial games whose moves are linear in the heaps."""
