apiVersion: 1
providers:
  - name: trollwatch
    type: file
    options:
      path: /etc/grafana/dashboards
