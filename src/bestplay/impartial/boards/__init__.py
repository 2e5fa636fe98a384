"""Fast searches for particular games on boards and graphs."""
