"""The limit for throughput: a Temporal worker whose activities do nothing.

python -m benchmarks.bare ADDRESS
"""

import asyncio
import sys
from datetime import timedelta

from temporalio import activity, workflow
from temporalio.client import Client
from temporalio.worker import Worker

TASK_QUEUE = "bare"


@activity.defn
async def nothing() -> None:
    pass


@workflow.defn(name="bare")
class Bare:
    @workflow.run
    async def run(self, activities: int) -> None:
        for _ in range(activities):
            await workflow.execute_activity(nothing, start_to_close_timeout=timedelta(minutes=1))


async def runs_a_second(client: Client, runs: int, activities: int) -> float:
    loop = asyncio.get_running_loop()
    began = loop.time()
    await asyncio.gather(
        *(
            client.execute_workflow(Bare.run, activities, id=f"{began}/{n}", task_queue=TASK_QUEUE)
            for n in range(runs)
        )
    )
    return runs / (loop.time() - began)


async def _work(address: str) -> None:
    client = await Client.connect(address)
    await Worker(client, task_queue=TASK_QUEUE, workflows=[Bare], activities=[nothing]).run()


if __name__ == "__main__":
    asyncio.run(_work(sys.argv[1]))
