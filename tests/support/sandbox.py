"""Importing this has the sandbox check each workflow that a worker in this process runs."""

from temporalio.worker.workflow_sandbox import SandboxedWorkflowRunner

from server.worker import workers

workers.RUNNER = SandboxedWorkflowRunner()
