"""Going over a recorded session again, with a resolver or a recogniser."""
