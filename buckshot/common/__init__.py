"""General code that knows neither game."""
