"""A study whose seats are at several computers."""
