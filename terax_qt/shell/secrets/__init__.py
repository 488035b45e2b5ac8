"""Finds the secret files on a host, and keeps their contents out of commands' output."""
