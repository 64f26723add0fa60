"""Getting the data: pinned files, and the services that hold the large collections."""
