"""Clients for embedding and chat models. Empty, so that an unused client costs no import time."""
