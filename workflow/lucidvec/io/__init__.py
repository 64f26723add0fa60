"""Files, archives, XML and tables: reading them as they come, and writing without harm."""
