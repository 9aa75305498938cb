"""What the wizard sees and does during a session."""
