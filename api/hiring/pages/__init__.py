"""Server-rendered pages. Each calls the same operations as the API, and works without scripts."""
