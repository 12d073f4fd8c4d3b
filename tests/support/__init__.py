"""Real parts for the tests and benchmarks: a Kafka broker, and trollwatch's own processes."""
