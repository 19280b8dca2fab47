"""Locks, sockets and folders on this machine. The launcher imports these, so they load fast."""
