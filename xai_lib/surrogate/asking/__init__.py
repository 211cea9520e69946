"""Which rows the model is asked about."""
