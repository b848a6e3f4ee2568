"""What impostors score, and the thresholds that follow from it."""
