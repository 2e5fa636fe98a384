"""Results and the catalog as people read them."""
