# promtool test rules deploy/prometheus/rules_test.yml
# Each test has something that must fire, beside or after something alike that must not.
rule_files: [rules.yml]
evaluation_interval: 1m

tests:
  - name: a process that stays down, but not a restart or another job
    interval: 1m
    input_series:
      - { series: 'up{job="trollwatch", instance="dead"}', values: 1 0x10 }
      - { series: 'up{job="trollwatch", instance="restarted"}', values: 1x5 0 0 1x5 }
      - { series: 'up{job="another"}', values: 0x10 }
    alert_rule_test:
      - alertname: TrollwatchDown
        eval_time: 7m
        exp_alerts:
          - exp_labels: { job: trollwatch, severity: critical, instance: dead }
            exp_annotations:
              summary: dead does not answer.
              runbook: docs/runbook.md#trollwatchdown

  - name: the last worker goes, while a connector stays
    interval: 1m
    input_series:
      - { series: 'trollwatch_model_info{job="trollwatch", instance="worker"}', values: 1x10 stale }
      - { series: 'trollwatch_partitions{job="trollwatch", instance="ingest"}', values: 0x20 }
    alert_rule_test:
      - { alertname: TrollwatchNoWorkers, eval_time: 10m, exp_alerts: [] }
      - alertname: TrollwatchNoWorkers
        eval_time: 17m
        exp_alerts:
          - exp_labels: { job: trollwatch, severity: critical }
            exp_annotations:
              summary: No worker is scoring posts.
              runbook: docs/runbook.md#trollwatchnoworkers

  - name: a restart loop, but not an upgrade
    interval: 1m
    input_series:
      - { series: 'process_start_time_seconds{job="trollwatch", instance="looping"}', values: 0x3 240x3 480x3 720x3 }
      - { series: 'process_start_time_seconds{job="trollwatch", instance="upgraded"}', values: 0x7 480x7 }
    alert_rule_test:
      - alertname: TrollwatchRestarting
        eval_time: 15m
        exp_alerts:
          - exp_labels: { job: trollwatch, severity: critical, instance: looping }
            exp_annotations:
              summary: looping has restarted 3 times in 30 minutes.
              runbook: docs/runbook.md#trollwatchrestarting

  - name: a worker without checkpoints, but not a recovery or a connector
    interval: 1m
    input_series:
      - { series: 'trollwatch_last_checkpoint_timestamp_seconds{job="trollwatch", instance="stuck"}', values: 60x20 }
      - { series: 'trollwatch_model_info{job="trollwatch", instance="stuck"}', values: 1x20 }
      - series: 'trollwatch_last_checkpoint_timestamp_seconds{job="trollwatch", instance="recovered"}'
        values: 0x7 480+60x12
      - { series: 'trollwatch_model_info{job="trollwatch", instance="recovered"}', values: 1x20 }
      - { series: 'trollwatch_last_checkpoint_timestamp_seconds{job="trollwatch", instance="ingest"}', values: 0x20 }
    alert_rule_test:
      - alertname: TrollwatchWorkerStuck
        eval_time: 14m
        exp_alerts:
          - exp_labels: { job: trollwatch, severity: critical, instance: stuck }
            exp_annotations:
              summary: stuck has saved no checkpoint for over 10 minutes.
              runbook: docs/runbook.md#trollwatchworkerstuck

  - name: posts that wait minutes or a vast backlog, but not a busy worker
    interval: 1m
    input_series:
      - { series: 'trollwatch_latency_seconds_sum{job="trollwatch", instance="slow"}', values: 0+1200x20 }
      - { series: 'trollwatch_latency_seconds_count{job="trollwatch", instance="slow"}', values: 0+10x20 }
      - { series: 'trollwatch_lag_records{job="trollwatch", instance="buried"}', values: 200000x20 }
      - { series: 'trollwatch_latency_seconds_sum{job="trollwatch", instance="busy"}', values: 0+1200x20 }
      - { series: 'trollwatch_latency_seconds_count{job="trollwatch", instance="busy"}', values: 0+6000x20 }
      - { series: 'trollwatch_lag_records{job="trollwatch", instance="busy"}', values: 5000x20 }
    alert_rule_test:
      - { alertname: TrollwatchLagging, eval_time: 5m, exp_alerts: [] }
      - alertname: TrollwatchLagging
        eval_time: 15m
        exp_alerts:
          - exp_labels: { job: trollwatch, severity: warning, instance: slow }
            exp_annotations:
              summary: slow is falling behind the posts topic.
              runbook: docs/runbook.md#trollwatchlagging
          - exp_labels: { job: trollwatch, severity: warning, instance: buried }
            exp_annotations:
              summary: buried is falling behind the posts topic.
              runbook: docs/runbook.md#trollwatchlagging

  - name: records lost to retention
    interval: 1m
    input_series:
      - { series: 'trollwatch_lost_records_total{job="trollwatch"}', values: 0x5 40x80 }
    alert_rule_test:
      - { alertname: TrollwatchPostsLost, eval_time: 5m, exp_alerts: [] }
      - alertname: TrollwatchPostsLost
        eval_time: 7m
        exp_alerts:
          - exp_labels: { job: trollwatch, severity: critical }
            exp_annotations:
              summary: Kafka deleted posts before they were read.
              runbook: docs/runbook.md#trollwatchpostslost
      - { alertname: TrollwatchPostsLost, eval_time: 80m, exp_alerts: [] }

  - name: one dead letter, until it is old
    interval: 1m
    input_series:
      - { series: 'trollwatch_dead_letters_total{job="trollwatch"}', values: 0x5 1x30 }
    alert_rule_test:
      - { alertname: TrollwatchDeadLetters, eval_time: 5m, exp_alerts: [] }
      - alertname: TrollwatchDeadLetters
        eval_time: 7m
        exp_alerts:
          - exp_labels: { job: trollwatch, severity: warning }
            exp_annotations:
              summary: The posts topic is getting records that are no posts.
              runbook: docs/runbook.md#trollwatchdeadletters
      - { alertname: TrollwatchDeadLetters, eval_time: 30m, exp_alerts: [] }

  - name: a source without contact, but not a feed between polls
    interval: 1m
    input_series:
      - { series: 'trollwatch_source_last_contact_timestamp_seconds{job="trollwatch", name="bluesky"}', values: 60x30 }
      - series: 'trollwatch_source_last_contact_timestamp_seconds{job="trollwatch", name="rss"}'
        values: 0x4 300x4 600x4 900x4 1200x4 1500x4
    alert_rule_test:
      - { alertname: TrollwatchSourceSilent, eval_time: 10m, exp_alerts: [] }
      - alertname: TrollwatchSourceSilent
        eval_time: 24m
        exp_alerts:
          - exp_labels: { job: trollwatch, severity: critical, name: bluesky }
            exp_annotations:
              summary: Source bluesky gives no sign of life.
              runbook: docs/runbook.md#trollwatchsourcesilent

  - name: a firehose that stops on a healthy connection, but not a small source
    interval: 1m
    input_series:
      - { series: 'trollwatch_source_last_post_timestamp_seconds{job="trollwatch", name="bluesky"}', values: 60x30 }
      - series: 'trollwatch_source_events_total{job="trollwatch", name="bluesky", event="posts"}'
        values: 0 200000x29
      - { series: 'trollwatch_source_last_post_timestamp_seconds{job="trollwatch", name="rss"}', values: 60x30 }
      - { series: 'trollwatch_source_events_total{job="trollwatch", name="rss", event="posts"}', values: 0 20x29 }
    alert_rule_test:
      - { alertname: TrollwatchSourceSilent, eval_time: 10m, exp_alerts: [] }
      - alertname: TrollwatchSourceSilent
        eval_time: 24m
        exp_alerts:
          - exp_labels: { job: trollwatch, severity: critical, name: bluesky }
            exp_annotations:
              summary: Source bluesky gives no sign of life.
              runbook: docs/runbook.md#trollwatchsourcesilent

  - name: a day without a post, but not a quiet night
    interval: 5m
    input_series:
      - { series: 'trollwatch_source_last_post_timestamp_seconds{job="trollwatch", name="http"}', values: 0x300 }
      - series: 'trollwatch_source_last_post_timestamp_seconds{job="trollwatch", name="rss"}'
        values: 0x143 43200x156
    alert_rule_test:
      - { alertname: TrollwatchSourceQuiet, eval_time: 23h, exp_alerts: [] }
      - alertname: TrollwatchSourceQuiet
        eval_time: 25h
        exp_alerts:
          - exp_labels: { job: trollwatch, severity: info, name: http }
            exp_annotations:
              summary: Source http has given no post for a day.
              runbook: docs/runbook.md#trollwatchsourcequiet

  - name: scores that leave the baseline
    interval: 1m
    input_series:
      - { series: 'trollwatch_post_scores_baseline_ratio{job="trollwatch", bin="0"}', values: 0.9x300 }
      - { series: 'trollwatch_post_scores_baseline_ratio{job="trollwatch", bin="9"}', values: 0.1x300 }
      - { series: 'trollwatch_post_scores_total{job="trollwatch", bin="0"}', values: 0+85x120 10240+40x180 }
      - { series: 'trollwatch_post_scores_total{job="trollwatch", bin="9"}', values: 0+15x120 1860+60x180 }
    alert_rule_test:
      - { alertname: TrollwatchScoreDrift, eval_time: 2h, exp_alerts: [] }
      - alertname: TrollwatchScoreDrift
        eval_time: 4h
        exp_alerts:
          - exp_labels: { job: trollwatch, severity: warning }
            exp_annotations:
              summary: Scores are unlike the model's baseline, so its false-alarm rate may not hold.
              runbook: docs/runbook.md#trollwatchscoredrift

  - name: too few posts to judge drift by
    interval: 1m
    input_series:
      - { series: 'trollwatch_post_scores_baseline_ratio{job="trollwatch", bin="0"}', values: 0.9x300 }
      - { series: 'trollwatch_post_scores_baseline_ratio{job="trollwatch", bin="9"}', values: 0.1x300 }
      - { series: 'trollwatch_post_scores_total{job="trollwatch", bin="0"}', values: 0+4x300 }
      - { series: 'trollwatch_post_scores_total{job="trollwatch", bin="9"}', values: 0+6x300 }
    alert_rule_test:
      - { alertname: TrollwatchScoreDrift, eval_time: 4h, exp_alerts: [] }

  - name: a broken model file
    interval: 1m
    input_series:
      - { series: 'trollwatch_models_refused_total{job="trollwatch", instance="refusing"}', values: 0x5 1x5 }
      - { series: 'trollwatch_models_refused_total{job="trollwatch", instance="content"}', values: 0x10 }
    alert_rule_test:
      - alertname: TrollwatchModelRefused
        eval_time: 8m
        exp_alerts:
          - exp_labels: { job: trollwatch, severity: warning, instance: refusing }
            exp_annotations:
              summary: refusing could not load a changed model file, and keeps the old model.
              runbook: docs/runbook.md#trollwatchmodelrefused

  - name: ten times the usual alerts, but not a steady high rate or retractions
    interval: 1m
    input_series:
      - { series: 'trollwatch_alerts_total{job="trollwatch", kind="author"}', values: 0+10x180 1900+100x30 }
      - { series: 'trollwatch_alerts_total{job="trollwatch", kind="retraction"}', values: 0x120 500+500x90 }
    alert_rule_test:
      - { alertname: TrollwatchAlertFlood, eval_time: 3h, exp_alerts: [] }
      - alertname: TrollwatchAlertFlood
        eval_time: 195m
        exp_alerts:
          - exp_labels: { job: trollwatch, severity: warning }
            exp_annotations:
              summary: Alerts are coming far faster than usual.
              runbook: docs/runbook.md#trollwatchalertflood

  - name: the synthetic stream is no flood
    interval: 1m
    input_series:
      - { series: 'trollwatch_alerts_total{job="trollwatch", kind="author"}', values: 0+20x90 }
    alert_rule_test:
      - { alertname: TrollwatchAlertFlood, eval_time: 15m, exp_alerts: [] }
      - { alertname: TrollwatchAlertFlood, eval_time: 33m, exp_alerts: [] }
      - { alertname: TrollwatchAlertFlood, eval_time: 70m, exp_alerts: [] }

  - name: after a quiet hour, as many alerts are a flood
    interval: 1m
    input_series:
      - { series: 'trollwatch_alerts_total{job="trollwatch", kind="author"}', values: 0x70 20+20x20 }
    alert_rule_test:
      - alertname: TrollwatchAlertFlood
        eval_time: 85m
        exp_alerts:
          - exp_labels: { job: trollwatch, severity: warning }
            exp_annotations:
              summary: Alerts are coming far faster than usual.
              runbook: docs/runbook.md#trollwatchalertflood

  - name: a flood at first contact
    interval: 1m
    input_series:
      - { series: 'trollwatch_alerts_total{job="trollwatch", kind="author"}', values: 0+100x20 }
    alert_rule_test:
      - alertname: TrollwatchAlertFlood
        eval_time: 12m
        exp_alerts:
          - exp_labels: { job: trollwatch, severity: warning }
            exp_annotations:
              summary: Alerts are coming far faster than usual.
              runbook: docs/runbook.md#trollwatchalertflood

  - name: a receiver that refuses or is gone, but not a busy one or a passing fault
    interval: 1m
    input_series:
      - { series: 'trollwatch_delivery_waiting{job="trollwatch", receiver="refusing"}', values: 3x40 }
      - { series: 'trollwatch_delivery_failures_total{job="trollwatch", receiver="refusing"}', values: 0+1x40 }
      - { series: 'trollwatch_delivery_delivered_total{job="trollwatch", receiver="refusing"}', values: 0+1x40 }
      - { series: 'trollwatch_delivery_waiting{job="trollwatch", receiver="gone"}', values: 3x40 }
      - { series: 'trollwatch_delivery_failures_total{job="trollwatch", receiver="gone"}', values: 1x40 }
      - { series: 'trollwatch_delivery_delivered_total{job="trollwatch", receiver="gone"}', values: 7x40 }
      - { series: 'trollwatch_delivery_waiting{job="trollwatch", receiver="busy"}', values: 3x40 }
      - { series: 'trollwatch_delivery_failures_total{job="trollwatch", receiver="busy"}', values: 0x40 }
      - { series: 'trollwatch_delivery_delivered_total{job="trollwatch", receiver="busy"}', values: 0+60x40 }
      - { series: 'trollwatch_delivery_waiting{job="trollwatch", receiver="mended"}', values: 0x20 1 1 0x17 }
      - { series: 'trollwatch_delivery_failures_total{job="trollwatch", receiver="mended"}', values: 0x20 1 2x18 }
      - { series: 'trollwatch_delivery_delivered_total{job="trollwatch", receiver="mended"}', values: 0+1x40 }
    alert_rule_test:
      - alertname: TrollwatchDeliveryFailing
        eval_time: 35m
        exp_alerts:
          - exp_labels: { job: trollwatch, severity: critical, receiver: refusing }
            exp_annotations:
              summary: Receiver refusing is not accepting notices.
              runbook: docs/runbook.md#trollwatchdeliveryfailing
          - exp_labels: { job: trollwatch, severity: critical, receiver: gone }
            exp_annotations:
              summary: Receiver gone is not accepting notices.
              runbook: docs/runbook.md#trollwatchdeliveryfailing
