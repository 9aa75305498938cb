"""Sessions on disk: the log, its audio, and corpora turned into logs."""
