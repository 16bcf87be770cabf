"""The activity of `doctor`'s trial run."""

from temporalio import activity


@activity.defn
async def answer_checkup() -> None:
    """That it was handed out, and that its end was recorded, is all that there is to show."""
