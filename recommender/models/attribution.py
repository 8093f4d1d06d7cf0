"""What was shown, clicked and bought."""
