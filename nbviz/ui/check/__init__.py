"""The findings of the Check page."""
