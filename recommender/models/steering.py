"""Rules by which operators steer shelves."""
