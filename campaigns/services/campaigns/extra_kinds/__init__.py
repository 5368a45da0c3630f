"""One module for each kind of extra, which defines `KIND`, an `extras.Kind`."""
