"""Students' copies of the chapters, assignments and marking."""
