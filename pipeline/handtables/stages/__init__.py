"""One module per stage. Each defines `STAGE`, and the module's name is the stage's name."""
