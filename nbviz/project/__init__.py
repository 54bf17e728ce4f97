"""All that was chosen for one table, and the model that it gives."""
