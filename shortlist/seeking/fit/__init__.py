"""How a posting suits her: limits first, then a free ranking, then a fit with evidence."""
