{{- $worker := .Values.worker }}
{{- if gt (int $worker.replicas) (int .Values.kafka.partitions) }}
{{- fail "worker.replicas is above kafka.partitions, so some workers would have nothing to do." }}
{{- end }}

{{- $settings := dict "retention_days" .Values.retentionDays }}
{{- with .Values.model.path }}
{{- $_ := set $settings "model" . }}
{{- end }}
{{- $mounts := list }}
{{- with .Values.model.volume }}
{{- $_ := required "model.volume needs model.path, such as /models/current.model." $.Values.model.path }}
{{- $mounts = list (dict "name" "models" "path" "/models" "source" .) }}
{{- end }}

{{- /* Every worker is unready while partitions move, so a rollout goes one pod at a time and may take long. */}}
{{- $rolling := dict "type" "RollingUpdate" "rollingUpdate" (dict "maxSurge" 0 "maxUnavailable" 1) }}
{{- $spec := dict "strategy" $rolling "minReadySeconds" 10 "progressDeadlineSeconds" 1800 }}
{{- if not $worker.autoscaling.enabled }}
{{- $_ := set $spec "replicas" $worker.replicas }}
{{- end }}
{{ include "trollwatch.deployment" (dict
  "root" . "component" "worker" "args" (list "worker") "values" $worker
  "settings" $settings "mounts" $mounts "spec" $spec) }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "trollwatch.metadata" (list . "worker") }}
spec:
  maxUnavailable: 1
  # Or workers that wait for Kafka would block a node's drain. Evicting one loses nothing.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "trollwatch.pods" (list . "worker") | nindent 6 }}
