"""Delay, CPU, stalls and memory of the real game with its window, on synthetic speech."""
