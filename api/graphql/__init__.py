"""The GraphQL door. Resolvers are plain functions: each operation runs in a worker thread."""
