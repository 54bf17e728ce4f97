"""From a file to encoded columns: reading, cleaning, kind inference and encoding."""
