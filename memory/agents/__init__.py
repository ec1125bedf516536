"""What agents do with the memory: chat, and runs that are checked before they act."""
