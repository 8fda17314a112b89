"""Rounds, and the three experiments made of them: a sweep, a comparison and a learning curve."""
