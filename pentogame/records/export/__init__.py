"""Sessions in the forms that R, Praat and ELAN read."""
