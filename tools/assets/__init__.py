"""Makes the other generated files that are committed: the assembled images and the demo clips."""
