"""Coding agents: setting them up, briefing them, and keeping their turns."""
