"""Arm's Cortex-M4, M7 and M33, which GCC builds for and qemu emulates."""
