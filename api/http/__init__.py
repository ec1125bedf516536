"""Plain HTTP routes: uploads, exports, the dashboard's files and monitoring."""
