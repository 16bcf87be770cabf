"""JSON routes and webhooks. Each authorises, calls one operation and returns."""
