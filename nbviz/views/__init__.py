"""The answers that the dashboard, the report and the talk show of a project."""
