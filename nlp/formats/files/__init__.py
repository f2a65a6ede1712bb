"""Files as containers: folders, archives, and bytes to text."""
