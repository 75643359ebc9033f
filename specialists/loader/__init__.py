"""Finding specialists. The built-in ones load exactly as a user's or a package's do."""
