"""Events, the state that follows from them, and the rules."""
