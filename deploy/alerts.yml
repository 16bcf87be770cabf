# Prometheus rules for /metrics.
groups:
  - name: shortlist
    rules:
      - alert: ShortlistHasNoWorker
        expr: shortlist_worker_silence_seconds > 300
        annotations:
          summary: No worker has reached Temporal for five minutes. Run `shortlist doctor`.
      - alert: ShortlistIsBehind
        expr: shortlist_relay_lag_seconds > 120
        annotations:
          summary: Stored facts are not reaching Temporal. Run `shortlist doctor`.
      - alert: ShortlistHoldsWork
        expr: shortlist_faults > 0
        annotations:
          summary: Scoring or mail is paused. `shortlist status` says why.
      - alert: ShortlistMailNeedsAPerson
        expr: shortlist_unknown_mail + shortlist_failed_mail + shortlist_bounced_mail > 0
        for: 8h
        annotations:
          summary: A mail failed or may not have arrived. Resend or dismiss it.
      - alert: ShortlistPromisesAtRisk
        expr: shortlist_promises_at_risk > 0
        for: 16h
        annotations:
          summary: Applicants will get a delay note unless someone gives a verdict.
