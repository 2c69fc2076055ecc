"""The pipeline. Each module but `catalog` defines one `STAGE`, and is named after it."""
