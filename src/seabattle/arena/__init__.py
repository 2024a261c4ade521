"""Many games at once: simulations, comparisons and tournaments."""
