"""An encrypted connection between two computers. It knows nothing of what it carries."""
