"""What a fitted model records of its training table. The model is read, and never asked."""
