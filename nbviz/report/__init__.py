"""Finished results as HTML, for the dashboard's pages and for the offline report."""
