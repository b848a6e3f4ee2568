"""From samples to feature vectors, through the C front end and its voice activity detection (VAD)."""
