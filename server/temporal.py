"""Reaching Temporal. Every client is made here, so that their converters cannot differ."""

import asyncio
import logging
import os
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Any
from urllib.parse import quote

from temporalio.api.enums.v1 import IndexedValueType, TaskQueueType
from temporalio.api.namespace.v1 import NamespaceConfig
from temporalio.api.operatorservice.v1 import AddSearchAttributesRequest
from temporalio.api.taskqueue.v1 import TaskQueue
from temporalio.api.workflowservice.v1 import DescribeTaskQueueRequest, UpdateNamespaceRequest
from temporalio.client import Client
from temporalio.contrib.pydantic import PydanticPayloadConverter, ToJsonOptions
from temporalio.converter import CompositePayloadConverter, DataConverter
from temporalio.envconfig import ClientConfig, ClientConnectConfig
from temporalio.runtime import LogForwardingConfig, LoggingConfig, Runtime, TelemetryConfig
from temporalio.service import RPCError, RPCStatusCode

from server import embedded
from shortlist.engine.errors import Refused
from shortlist.engine.settings import Settings
from workflows.engine import names

log = logging.getLogger(__name__)

HISTORIES_LAST = timedelta(days=90)


# Most of a state's fields are unset at any one stage, and a history holds many states.
_BRIEF = PydanticPayloadConverter(ToJsonOptions(exclude_unset=True))


class _Shared(CompositePayloadConverter):
    """The SDK makes a converter for each run. These share their validators, to save time."""

    def __init__(self) -> None:
        super().__init__(*_BRIEF.converters.values())


CONVERTER = DataConverter(payload_converter_class=_Shared)


def own_config() -> ClientConnectConfig:
    """The SDK's own settings, such as TEMPORAL_ADDRESS. With no address, Temporal is embedded."""
    # A profile that was saved for other work must not draw applicants' workflows to it unasked.
    asks_for_file = {"TEMPORAL_PROFILE", "TEMPORAL_CONFIG_FILE"} & os.environ.keys()
    # An empty value is an unset one, as for every other setting.
    given = {name: value for name, value in os.environ.items() if value}
    try:
        return ClientConfig.load_client_connect_config(
            disable_file=not asks_for_file & given.keys(), override_env_vars=given
        )
    except (RuntimeError, OSError):
        # Its own message can quote a line of the file, and so a key.
        raise Refused(
            "Temporal's settings cannot be read. Check TEMPORAL_PROFILE, TEMPORAL_CONFIG_FILE and "
            "the files that TEMPORAL_TLS_ settings name."
        ) from None


def is_embedded() -> bool:
    return "target_host" not in own_config()


async def connect(settings: Settings) -> Client:
    """Raises ConnectionError if Temporal does not answer."""
    config = own_config()
    cause = (
        f"Temporal does not answer at {config.get('target_host')}, or does not let us in. Start "
        "it, or check TEMPORAL_ADDRESS, TEMPORAL_API_KEY and TEMPORAL_TLS."
    )
    if "target_host" not in config:
        cause = "The embedded Temporal server is not up yet. See temporal.log in the data folder."
        if (server := embedded.running(settings)) is None:
            unprovided = "The embedded Temporal server is not running. Run `shortlist serve`."
            raise ConnectionError(cause if embedded.is_provided(settings) else unprovided)
        config = ClientConnectConfig(target_host=server.address)
    try:
        connecting = Client.connect(**config, data_converter=CONVERTER, runtime=_runtime())
        return await asyncio.wait_for(connecting, 10)
    except (RuntimeError, TimeoutError, ValueError):
        raise ConnectionError(cause) from None


@cache
def _runtime() -> Runtime:
    """Left to itself, the SDK's core writes lines of coloured text among our lines of JSON."""
    forwarding = LogForwardingConfig(logging.getLogger("temporalio.core"))
    logs = LoggingConfig(LoggingConfig.default.filter, forwarding=forwarding)
    return Runtime(telemetry=TelemetryConfig(logging=logs))


async def connect_and_try(settings: Settings) -> Client:
    """Raises ConnectionError, with the fix, unless the namespace can be used."""
    client = await connect(settings)
    try:
        await client.count_workflows("WorkflowId = 'none'", rpc_timeout=timedelta(seconds=10))
    except RPCError as error:
        raise ConnectionError(
            f"Temporal will not serve the namespace “{client.namespace}” ({error.status.name}). "
            "Check TEMPORAL_NAMESPACE and TEMPORAL_API_KEY."
        ) from None
    return client


async def connect_when_up(settings: Settings) -> Client:
    tries = 0
    while True:
        try:
            return await connect_and_try(settings)
        except ConnectionError as error:
            if (tries := tries + 1) % 120 == 20:
                log.warning("Waiting for Temporal. Applications are stored meanwhile. %s", error)
            await asyncio.sleep(0.25)


async def add_search_attributes(client: Client) -> bool:
    """Whether runs can be filtered by role and stage. Temporal Cloud adds them only by hand."""
    if await _has_search_attributes(client):
        return True
    for key in (names.ROLE, names.STAGE):
        with suppress(RPCError):
            await client.operator_service.add_search_attributes(
                AddSearchAttributesRequest(
                    namespace=client.namespace,
                    search_attributes={key.name: IndexedValueType.INDEXED_VALUE_TYPE_KEYWORD},
                )
            )
    return await _has_search_attributes(client)


async def _has_search_attributes(client: Client) -> bool:
    try:
        await client.count_workflows(f"{names.ROLE.name} = 'x' AND {names.STAGE.name} = 'x'")
    except RPCError as error:
        return error.status is not RPCStatusCode.INVALID_ARGUMENT
    return True


async def keep_histories(client: Client) -> None:
    """The embedded server would drop a closed run after a day, too soon to answer a question."""
    config = NamespaceConfig()
    config.workflow_execution_retention_ttl.FromTimedelta(HISTORIES_LAST)
    await client.workflow_service.update_namespace(
        UpdateNamespaceRequest(namespace=client.namespace, config=config)
    )


async def workers_polling(settings: Settings, installation: str) -> int | None:
    """None if Temporal does not answer."""
    try:
        return await _count_pollers(await connect(settings), installation)
    except (ConnectionError, RPCError):
        return None


async def _count_pollers(client: Client, installation: str) -> int:
    """A poll lasts a minute, so a worker that has been silent for longer has gone."""
    queue = await client.workflow_service.describe_task_queue(
        DescribeTaskQueueRequest(
            namespace=client.namespace,
            task_queue=TaskQueue(name=names.task_queue(installation)),
            task_queue_type=TaskQueueType.TASK_QUEUE_TYPE_ACTIVITY,
        )
    )
    since = datetime.now(UTC) - timedelta(seconds=70)
    return sum(poller.last_access_time.ToDatetime(UTC) > since for poller in queue.pollers)


def history_link(settings: Settings, workflow_id: str) -> str | None:
    server = embedded.running(settings) if is_embedded() else None
    ui = settings.temporal_ui_url or (server.ui_url if server else None)
    namespace = own_config().get("namespace", "default") if server is None else "default"
    return ui and f"{ui.rstrip('/')}/namespaces/{namespace}/workflows/{quote(workflow_id, safe='')}"


async def runs_of(settings: Settings, workflow_ids: list[str]) -> dict[str, list[dict[str, Any]]]:
    """Every run of each workflow, oldest first. There are none while Temporal does not answer."""
    found: dict[str, list[dict[str, Any]]] = {id: [] for id in workflow_ids}
    with suppress(ConnectionError, RPCError):
        client = await connect(settings)
        theirs = ", ".join(f"'{id}'" for id in workflow_ids)
        listed = [run async for run in client.list_workflows(f"WorkflowId IN ({theirs})")]
        for run in sorted(listed, key=lambda run: run.start_time):
            link = history_link(settings, run.id)
            found[run.id].append(
                {
                    "run_id": run.run_id,
                    "started_at": run.start_time,
                    "status": run.status and run.status.name.lower(),
                    "history_url": link and f"{link}/{run.run_id}/history",
                }
            )
    return found
