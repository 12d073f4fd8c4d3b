"""Posts, and the ways they come in: files, live platforms and Kafka."""
