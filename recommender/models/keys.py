"""Credentials for the REST API."""
