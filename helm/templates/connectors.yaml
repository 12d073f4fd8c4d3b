{{- $names := list }}
{{- range .Values.connectors }}
{{- if has .name $names }}
{{- fail (printf "Two connectors are named %s." .name) }}
{{- end }}
{{- $names = append $names .name }}
{{- $component := print "ingest-" .name }}
---
{{ include "trollwatch.deployment" (dict
  "root" $ "component" $component "args" (prepend .sources "ingest")
  "values" (mergeOverwrite (deepCopy $.Values.connectorDefaults) .)) }}
{{- with .port }}
---
{{ include "trollwatch.service" (list $ $component "source" .) }}
{{- end }}
{{- end }}
