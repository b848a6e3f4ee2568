"""The two ends of the link between door units and the store. docs/link.md has the protocol."""
