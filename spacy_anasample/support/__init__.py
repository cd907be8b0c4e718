"""What every layer needs: arrays, safe output, progress bars and the registry."""
