"""All that was chosen for one table, the model that it gives, and the file that keeps it."""
