"""Words grouped by kind, for measuring how readable dimensions are."""
