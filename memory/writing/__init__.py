"""Takes sources in: messages, claims, files and their editions, and what-ifs of them."""
