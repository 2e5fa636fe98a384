"""Files in and out. No reader here ever runs code, but `rules`, which only the command line calls."""
