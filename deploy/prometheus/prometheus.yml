global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [rules.yml]

scrape_configs:
  - job_name: trollwatch
    static_configs:
      - targets: ["ingest:8470", "console:8470", "deliver:8470"]
    # Compose answers with one address for each worker.
    dns_sd_configs:
      - { names: [worker], type: A, port: 8470, refresh_interval: 15s }
