"""Enrolling, calibrating and deciding, for the store, `evaluate`, the door units and the tools alike."""
