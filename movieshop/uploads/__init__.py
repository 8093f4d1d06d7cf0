"""A shopper brings their history from Letterboxd or IMDb."""
