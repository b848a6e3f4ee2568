"""The C core as Python calls, and its structs as Python data."""
