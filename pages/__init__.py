"""The dashboard: one file for each page."""
