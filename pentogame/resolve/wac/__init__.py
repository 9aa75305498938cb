"""Words as classifiers, after Shore and Skantze (2018)."""
