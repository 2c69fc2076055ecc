"""What a table and a stage are, and how a tables folder is written, read and checked."""
