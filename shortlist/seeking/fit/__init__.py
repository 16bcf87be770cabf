"""Judges how a posting suits the user: limits first, then a free ranking, then a fit."""
