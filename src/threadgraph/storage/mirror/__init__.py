"""The mirror on disk: its layout, its formats, and safe ways to change it."""
