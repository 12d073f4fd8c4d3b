"""What texts are about: terms, the targets of opinions, and the concepts that join terms across languages."""
