"""What the admin's screens show and do, as plain functions."""
