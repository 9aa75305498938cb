"""Resolvers, deciders and stored models."""
