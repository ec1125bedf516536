"""The learned models: fetching them, and running them. Each stands behind one interface."""

import os

# Left alone, ONNX Runtime reports to its maker. It reads this once, when it is first imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

THREADS = min(os.cpu_count() or 1, 8)
"""How many runs of one model go side by side."""
