# The Helm chart and the dashboards read this file too, and replace its job selector with their own.
groups:
  - name: trollwatch
    rules:
      # The share of the last hour's posts that would have to change bins to match the baseline.
      - record: job:trollwatch_score_drift:ratio1h
        expr: |
          sum by (job) (abs(
              sum by (job, bin) (rate(trollwatch_post_scores_total{job="trollwatch"}[1h]))
            / on (job) group_left sum by (job) (rate(trollwatch_post_scores_total{job="trollwatch"}[1h]))
            - avg by (job, bin) (trollwatch_post_scores_baseline_ratio{job="trollwatch"})
          )) / 2

      - record: job:trollwatch_alerts:increase10m
        expr: sum by (job) (increase(trollwatch_alerts_total{job="trollwatch", kind!="retraction"}[10m]))

      - alert: TrollwatchDown
        expr: up{job="trollwatch"} == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} does not answer."
          runbook: docs/runbook.md#trollwatchdown

      - alert: TrollwatchNoWorkers
        expr: absent(trollwatch_model_info{job="trollwatch"})
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No worker is scoring posts.
          runbook: docs/runbook.md#trollwatchnoworkers

      - alert: TrollwatchRestarting
        expr: changes(process_start_time_seconds{job="trollwatch"}[30m]) >= 3
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} has restarted {{ $value }} times in 30 minutes."
          runbook: docs/runbook.md#trollwatchrestarting

      # Every process exports the checkpoint gauge, but only those that score have a model.
      - alert: TrollwatchWorkerStuck
        expr: |
          time() - trollwatch_last_checkpoint_timestamp_seconds{job="trollwatch"} > 60
          and on (job, instance) trollwatch_model_info{job="trollwatch"}
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} has saved no checkpoint for over 10 minutes."
          runbook: docs/runbook.md#trollwatchworkerstuck

      # A record holds 1 to 1,000 posts, so how long posts wait says more than a count of records.
      - alert: TrollwatchLagging
        expr: |
          sum by (job, instance) (rate(trollwatch_latency_seconds_sum{job="trollwatch"}[5m]))
            / sum by (job, instance) (rate(trollwatch_latency_seconds_count{job="trollwatch"}[5m])) > 60
          or sum by (job, instance) (trollwatch_lag_records{job="trollwatch"}) > 100000
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} is falling behind the posts topic."
          runbook: docs/runbook.md#trollwatchlagging

      - alert: TrollwatchPostsLost
        expr: sum by (job) (increase(trollwatch_lost_records_total{job="trollwatch"}[1h])) > 0
        labels: { severity: critical }
        annotations:
          summary: Kafka deleted posts before they were read.
          runbook: docs/runbook.md#trollwatchpostslost

      - alert: TrollwatchDeadLetters
        expr: sum by (job) (increase(trollwatch_dead_letters_total{job="trollwatch"}[15m])) > 0
        labels: { severity: warning }
        annotations:
          summary: The posts topic is getting records that are no posts.
          runbook: docs/runbook.md#trollwatchdeadletters

      # Three polls of the slowest source, a feed. A firehose can also fall silent on a healthy connection.
      - alert: TrollwatchSourceSilent
        expr: |
          time() - trollwatch_source_last_contact_timestamp_seconds{job="trollwatch"} > 900
          or time() - trollwatch_source_last_post_timestamp_seconds{job="trollwatch"} > 900
            and on (job, name) increase(trollwatch_source_events_total{job="trollwatch", event="posts"}[1d]) > 100000
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "Source {{ $labels.name }} gives no sign of life."
          runbook: docs/runbook.md#trollwatchsourcesilent

      - alert: TrollwatchSourceQuiet
        expr: time() - trollwatch_source_last_post_timestamp_seconds{job="trollwatch"} > 3600
        for: 23h
        labels: { severity: info }
        annotations:
          summary: "Source {{ $labels.name }} has given no post for a day."
          runbook: docs/runbook.md#trollwatchsourcequiet

      - alert: TrollwatchScoreDrift
        expr: |
          job:trollwatch_score_drift:ratio1h{job="trollwatch"} > 0.25
          and sum by (job) (increase(trollwatch_post_scores_total{job="trollwatch"}[1h])) > 1000
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: Scores are unlike the model's baseline, so its false-alarm rate may not hold.
          runbook: docs/runbook.md#trollwatchscoredrift

      - alert: TrollwatchModelRefused
        expr: increase(trollwatch_models_refused_total{job="trollwatch"}[1h]) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} could not load a changed model file, and keeps the old model."
          runbook: docs/runbook.md#trollwatchmodelrefused

      # In the first hour there is no usual rate yet, so only a far greater number is a flood.
      - alert: TrollwatchAlertFlood
        expr: |
          (
            job:trollwatch_alerts:increase10m{job="trollwatch"} > 500
            or job:trollwatch_alerts:increase10m{job="trollwatch"} > 50
              and job:trollwatch_alerts:increase10m{job="trollwatch"} offset 1h
          )
          unless job:trollwatch_alerts:increase10m{job="trollwatch"}
            < 5 * avg_over_time(job:trollwatch_alerts:increase10m{job="trollwatch"}[1d] offset 30m)
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Alerts are coming far faster than usual.
          runbook: docs/runbook.md#trollwatchalertflood

      # Retries back off to 15 minutes apart. A receiver that answered 410 gets none, so it stops failing too.
      - alert: TrollwatchDeliveryFailing
        expr: |
          trollwatch_delivery_waiting{job="trollwatch"} > 0 and (
            increase(trollwatch_delivery_failures_total{job="trollwatch"}[20m]) > 0
            or increase(trollwatch_delivery_delivered_total{job="trollwatch"}[20m]) == 0
          )
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: "Receiver {{ $labels.receiver }} is not accepting notices."
          runbook: docs/runbook.md#trollwatchdeliveryfailing
