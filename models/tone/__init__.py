"""Polarity and emotions: lexicon rules and word features into one linear model for each language."""
