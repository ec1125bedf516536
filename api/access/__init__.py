"""Who may reach the service, and as whom. What a caller may then do is decided in `memory`."""
