"""The `darega` commands: each parses, calls one service or selector, and prints."""
