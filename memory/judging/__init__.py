"""Finds in the background what a source changes in the memories stated before it, and stores that.

It reads as the guard does, so that recall, the timeline and the inbox know what the guard knows.
"""
