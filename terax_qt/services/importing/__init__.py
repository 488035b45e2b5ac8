"""Reads another terminal's or editor's configuration. Nothing here writes a file."""
