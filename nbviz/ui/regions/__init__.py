"""The controls, the views and the chosen cell of the Regions page."""
