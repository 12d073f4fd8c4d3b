{{- $scaling := .Values.worker.autoscaling }}
{{- if $scaling.enabled }}
{{- $least := max 1 .Values.worker.replicas }}
{{- $most := int ($scaling.maxReplicas | default .Values.kafka.partitions) }}
{{- if or (lt $most $least) (gt $most (int .Values.kafka.partitions)) }}
{{- fail "worker.autoscaling.maxReplicas must lie between worker.replicas and kafka.partitions." }}
{{- end }}
{{- if not .Values.monitoring.serviceMonitor }}
{{- fail "worker.autoscaling reads the lag from Prometheus, so it needs monitoring.serviceMonitor." }}
{{- end }}
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
{{ include "trollwatch.metadata" (list . "worker") }}
spec:
  scaleTargetRef:
    name: {{ include "trollwatch.name" . }}-worker
  minReplicaCount: {{ $least }}
  maxReplicaCount: {{ $most }}
  advanced:
    horizontalPodAutoscalerConfig:
      # Each change pauses every worker, which itself makes lag. So only lasting lag counts.
      behavior:
        scaleUp:
          stabilizationWindowSeconds: 180
          policies: [{ type: Percent, value: 100, periodSeconds: 300 }]
        scaleDown:
          stabilizationWindowSeconds: 1800
          policies: [{ type: Pods, value: 1, periodSeconds: 900 }]
  triggers:
    - type: prometheus
      metadata:
        serverAddress: {{ required "worker.autoscaling needs a prometheusUrl." $scaling.prometheusUrl | quote }}
        query: sum(trollwatch_lag_records{job="{{ include "trollwatch.job" . }}"})
        threshold: {{ int $scaling.lagPerWorker | quote }}
        ignoreNullValues: "false" # no data is not no lag
{{- end }}
