"""Speed and size, each beside a limit that is measured in the same run. See `make bench`."""
