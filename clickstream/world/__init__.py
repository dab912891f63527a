"""Plays the generator's days into a warehouse, keeps their manifest, and holds the warehouse against it."""
