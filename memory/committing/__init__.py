"""One stamp: the evidence that comes and goes, the versions that follow, and the receipt.

Every write ends here, whatever began it.
"""
