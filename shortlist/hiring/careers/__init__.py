"""The public careers page: the company's look, adverts and job feeds."""
