"""Poker and other games that are played with chips."""
