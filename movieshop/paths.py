"""Places that the launcher must know before the settings are read."""

from pathlib import Path

PACKAGE_DIR = Path(__file__).resolve().parent

# In a checkout, every command finds the same data from whatever folder it is run.
_in_checkout = (PACKAGE_DIR.parent / "manage.py").exists()
DEFAULT_DATA_DIR = (PACKAGE_DIR.parent if _in_checkout else Path.cwd()) / "data"
