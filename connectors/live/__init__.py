"""Posts from live platforms. A platform's module, and its client library, is imported only when it is named."""
