"""How a model does on a set of posts, replayed post by post as the stream would see them."""
