"""Whether this process can take requests."""

from fastapi import APIRouter

from api.access import Store
from shortlist.store import rows

router = APIRouter(tags=["Health"])


@router.get("/healthz")
def health(store: Store) -> dict[str, str]:
    """200 once requests can be stored, whether or not Temporal is up."""
    with store.read() as tx:
        rows.installation(tx)
    return {"status": "ok"}
