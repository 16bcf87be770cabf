"""HTTP: JSON routes, webhooks and server-rendered pages."""
