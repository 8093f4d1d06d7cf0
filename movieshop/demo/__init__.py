"""A catalogue of real films and a simulated audience, so that a new shop is alive at once."""

from pathlib import Path

CATALOGUE = Path(__file__).with_name("films.csv")
