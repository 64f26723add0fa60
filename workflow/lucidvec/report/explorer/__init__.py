"""The explorer: the data that its views load. Its page, styles and scripts are in `assets/explorer`."""
