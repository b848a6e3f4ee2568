"""The TI C54x: its boards, its simulator, and what vox54 costs on it."""
