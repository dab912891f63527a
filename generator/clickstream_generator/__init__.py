"""A model shop and its visitors."""
