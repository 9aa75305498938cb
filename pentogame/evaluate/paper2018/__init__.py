"""The experiments of Shore and Skantze (2018), on any sessions."""
