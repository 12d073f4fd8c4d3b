"""The portrait of a set of posts: its terms, targets, topics, trends, and who took up whose words."""
