"""Access control: levels, locks, keys, and the link to door units."""
