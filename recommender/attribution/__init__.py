"""Crediting impressions, clicks and purchases to the lists that led to them."""
