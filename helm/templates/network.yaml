{{- $policy := .Values.networkPolicy }}
{{- if $policy.enabled }}
{{- $outward := list "delivery" }}
{{- $listening := dict "console" 8470 }}
{{- range .Values.connectors }}
{{- $outward = append $outward (print "ingest-" .name) }}
{{- if .port }}
{{- $_ := set $listening (print "ingest-" .name) .port }}
{{- end }}
{{- end }}
# Every pod may be scraped, and may reach DNS and Kafka. The other policies add to this.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "trollwatch.metadata" (list . "all") }}
spec:
  podSelector:
    matchLabels: {{- include "trollwatch.selector" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  {{- /* A rule with no peers would admit everyone, so an empty list makes no rule. */}}
  {{- with $policy.metricsFrom }}
  ingress:
    - from: {{ toJson . }}
      ports: [{ port: 8470 }]
  {{- end }}
  egress:
    - ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
    {{- range $policy.kafkaEgress }}
    - {{ toJson . }}
    {{- else }}
    - ports:
        {{- range .Values.kafka.brokers }}
        - port: {{ splitList ":" . | last }}
        {{- end }}
    {{- end }}
---
# Platforms and receivers may be anywhere.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "trollwatch.metadata" (list . "outward") }}
spec:
  podSelector:
    matchLabels: {{- include "trollwatch.selector" . | nindent 6 }}
    matchExpressions:
      - { key: app.kubernetes.io/component, operator: In, values: {{ toJson $outward }} }
  policyTypes: [Egress]
  egress: [{}]

{{- if $policy.clientsFrom }}
{{- range $component, $port := $listening }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "trollwatch.metadata" (list $ $component) }}
spec:
  podSelector:
    matchLabels: {{- include "trollwatch.pods" (list $ $component) | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - from: {{ toJson $policy.clientsFrom }}
      ports: [{ port: {{ $port }} }]
{{- end }}
{{- end }}
{{- end }}
