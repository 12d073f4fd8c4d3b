"""English, Russian and Ukrainian text as words, lemmas and meanings."""
