"""The arithmetic: arrays in, arrays out, no Django."""
