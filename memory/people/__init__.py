"""People, groups and memberships, and the views built from them."""
