"""The two ends of the link between door units and the store. docs/reference/link.md has the protocol."""
