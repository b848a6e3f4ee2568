"""Times the host and the link, and writes speed.md and link.md of docs/results/."""
