"""The Bayesian filter of Schlangen, Baumann and Atterer (2009)."""
