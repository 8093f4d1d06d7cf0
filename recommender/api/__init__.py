"""The REST API. Everything but `admin` needs the `api` extra."""
