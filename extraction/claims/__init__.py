"""The rules that read a plain clause into a claim: relationships, roles and values."""
