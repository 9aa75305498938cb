"""The game's own resolver. docs/reference/default-resolver.md explains it."""
