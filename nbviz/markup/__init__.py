"""HTML, CSS and JavaScript that the dashboard and the report share."""
