"""HTTP: JSON routes, webhooks and server-rendered pages."""

from shortlist import moved as moved
