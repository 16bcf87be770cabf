"""What the API, the activities and the commands share. Knows neither Temporal nor FastAPI."""
