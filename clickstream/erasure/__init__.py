"""Erasure of a person. Python finds who they are and verifies; macros/erasure/ purges STG in every build."""
