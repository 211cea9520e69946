"""Students' copies, slides, assignments and marking."""
