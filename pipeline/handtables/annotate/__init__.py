"""Reading users' files of hands, and writing them back with answers."""
