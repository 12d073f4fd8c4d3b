{{/* At most 39 characters, which leaves room for "-ingest-" and a connector's name. */}}
{{- define "trollwatch.name" -}}
{{- $name := ternary .Release.Name (print .Release.Name "-trollwatch") (contains "trollwatch" .Release.Name) -}}
{{- $name | trunc 39 | trimSuffix "-" -}}
{{- end }}

{{- define "trollwatch.selector" -}}
app.kubernetes.io/name: trollwatch
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* Takes the root and a suffix for the name. It ends inside `labels`, so that a caller may add some. */}}
{{- define "trollwatch.metadata" -}}
{{- $root := first . -}}
metadata:
  name: {{ include "trollwatch.name" $root }}-{{ last . }}
  namespace: {{ $root.Release.Namespace | quote }}
  labels:
    {{- include "trollwatch.selector" $root | nindent 4 }}
    app.kubernetes.io/version: {{ $root.Chart.AppVersion | quote }}
    app.kubernetes.io/managed-by: {{ $root.Release.Service }}
{{- end }}

{{/* Takes the root and a component. */}}
{{- define "trollwatch.pods" -}}
{{ include "trollwatch.selector" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{/* Prometheus' job label, which keeps releases apart. */}}
{{- define "trollwatch.job" -}}
{{ .Release.Namespace }}/{{ include "trollwatch.name" . }}
{{- end }}

{{- define "trollwatch.passwordSecret" -}}
{{ .Values.console.passwordSecret | default (print (include "trollwatch.name" .) "-console") }}
{{- end }}
