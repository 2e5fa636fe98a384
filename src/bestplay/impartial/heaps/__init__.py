"""Tables of Grundy values by heap size, their periods, and the patterns in them."""
