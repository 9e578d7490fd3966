"""Lists of sites and of archives, as people keep them."""
