"""From text to numbers to scores."""
