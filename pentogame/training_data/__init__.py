"""The training data of the shipped models: corpora, glossaries and simulated speakers."""
