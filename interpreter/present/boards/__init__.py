"""Maps, grids and tilings, and what stands on them."""
