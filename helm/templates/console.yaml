{{- $console := .Values.console }}
{{- if $console.enabled }}
{{- $name := print (include "trollwatch.name" .) "-console" }}
{{- $inCluster := print $name "." .Release.Namespace }}
{{- $hosts := list $name $inCluster (print $inCluster ".svc") (print $inCluster ".svc.cluster.local") }}
{{- with $console.url }}
{{- $hosts = append $hosts (urlParse .).host }}
{{- end }}
{{ include "trollwatch.deployment" (dict
  "root" . "component" "console" "args" (list "console") "values" $console
  "settings" (dict
    "retention_days" .Values.retentionDays
    "allowed_host" (join "," $hosts)
    "console_password" (dict "name" (include "trollwatch.passwordSecret" .) "key" "password"))) }}
---
{{ include "trollwatch.service" (list . "console" "http" 8470) }}
{{- if not $console.passwordSecret }}
{{- $installed := lookup "v1" "Secret" .Release.Namespace $name }}
---
apiVersion: v1
kind: Secret
{{ include "trollwatch.metadata" (list . "console") }}
data:
  password: {{ dig "data" "password" (randAlphaNum 24 | b64enc) $installed | quote }}
{{- end }}
{{- end }}
