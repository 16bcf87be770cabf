"""The job search's campaign: approvals, through kills and receivers that hang up."""
