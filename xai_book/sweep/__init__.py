"""Many cells of an experiment, on local cores or a Dask cluster."""
