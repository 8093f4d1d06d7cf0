"""What running the shop needs: the queue, health checks, logs, metrics and backups."""
