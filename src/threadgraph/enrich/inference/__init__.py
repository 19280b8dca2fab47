"""Clients for embedding and chat models. Each is imported only when it is used."""
