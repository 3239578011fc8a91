"""Ways to close a gap: before, during and after training."""
