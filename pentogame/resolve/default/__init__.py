"""The game's own resolver. docs/resolvers.md explains it."""
