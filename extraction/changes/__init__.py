"""The rules that read what a clause does to a known fact: ends it, or takes its place."""
