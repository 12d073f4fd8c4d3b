{{- $monitoring := .Values.monitoring }}
{{- $job := include "trollwatch.job" . }}
apiVersion: v1
kind: Service
{{ include "trollwatch.metadata" (list . "metrics") }}
    app.kubernetes.io/component: metrics
spec:
  clusterIP: None
  # A worker is most worth watching while it is not ready.
  publishNotReadyAddresses: true
  selector: {{- include "trollwatch.selector" . | nindent 4 }}
  ports:
    - { name: http, targetPort: http, port: 8470 }

{{- if $monitoring.serviceMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "trollwatch.metadata" (list . "metrics") }}
    {{- with $monitoring.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  selector:
    matchLabels: {{- include "trollwatch.pods" (list . "metrics") | nindent 6 }}
  endpoints:
    - port: http
      interval: 15s
      relabelings:
        - { action: replace, targetLabel: job, replacement: {{ quote $job }} }
        - { action: replace, targetLabel: instance, sourceLabels: [__meta_kubernetes_pod_name] }
{{- end }}

{{- if $monitoring.rules }}
{{- if not $monitoring.serviceMonitor }}
{{- fail "monitoring.rules select the job that monitoring.serviceMonitor makes, so they need it." }}
{{- end }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "trollwatch.metadata" (list . "rules") }}
    {{- with $monitoring.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec: {{- .Files.Get "files/rules.yml" | replace `job="trollwatch"` (printf "job=%q" $job) | nindent 2 }}
{{- end }}

{{- if $monitoring.dashboards }}
---
apiVersion: v1
kind: ConfigMap
{{ include "trollwatch.metadata" (list . "dashboards") }}
    {{- with $monitoring.dashboardLabels }}{{ toYaml . | nindent 4 }}{{ end }}
data:
  {{- range $path, $_ := .Files.Glob "files/dashboards/*.json" }}
  {{- /* The sidecar puts every chart's files in one folder. */}}
  trollwatch-{{ base $path }}: {{ $.Files.Get $path | fromJson | toJson | quote }}
  {{- end }}
{{- end }}
