"""The experiments of Schlangen, Baumann and Atterer (2009), on any sessions."""
