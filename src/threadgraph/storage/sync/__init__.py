"""Keeping graph and mirror in step: pure plans, and the steps that apply them."""
