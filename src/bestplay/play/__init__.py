"""A person plays a solved game against best play."""
