"""Fits the intent model to the phrasings."""
