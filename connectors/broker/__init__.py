"""Kafka, through kafka-python: how to reach it, our topics, and the posts' wire form."""
