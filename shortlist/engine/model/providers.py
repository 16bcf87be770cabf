"""Chooses the model's provider from the settings."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from shortlist.engine.model.claude import Claude
from shortlist.engine.model.interface import Model
from shortlist.engine.settings import Settings


def model_for(settings: Settings) -> Model | None:
    """None if no provider is set up."""
    key = settings.anthropic_api_key
    return None if key is None else Claude(settings, key.get_secret_value())


@asynccontextmanager
async def open_model(settings: Settings) -> AsyncIterator[Model | None]:
    model = model_for(settings)
    try:
        yield model
    finally:
        if model:
            await model.close()
