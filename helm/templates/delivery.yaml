{{- $delivery := .Values.delivery }}
{{- if $delivery.enabled }}
{{- $name := print (include "trollwatch.name" .) "-delivery" }}
{{- $disk := dict "persistentVolumeClaim" (dict "claimName" $name) }}
{{- $state := ternary $disk (dict "emptyDir" dict) $delivery.persistence.enabled }}
{{- $mounts := list (dict "name" "state" "path" "/var/lib/trollwatch" "source" $state "writable" true) }}
{{- $settings := dict }}
{{- with .Values.console.url }}
{{- $_ := set $settings "console_url" . }}
{{- end }}

{{- with $delivery.receivers }}
{{- $source := dict "configMap" (dict "name" $name) }}
{{- $mounts = append $mounts (dict "name" "receivers" "path" "/etc/trollwatch" "source" $source) }}
{{- $_ := set $settings "receivers" "/etc/trollwatch/receivers.toml" }}
---
apiVersion: v1
kind: ConfigMap
{{ include "trollwatch.metadata" (list $ "delivery") }}
data:
  receivers.toml: {{ quote . }}
{{- end }}

{{- if $delivery.persistence.enabled }}
---
apiVersion: v1
kind: PersistentVolumeClaim
{{ include "trollwatch.metadata" (list . "delivery") }}
spec:
  accessModes: [ReadWriteOnce]
  {{- with $delivery.persistence.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests: { storage: {{ quote $delivery.persistence.size }} }
{{- end }}
---
{{ include "trollwatch.deployment" (dict
  "root" . "component" "delivery" "args" (list "deliver" "--state" "/var/lib/trollwatch") "values" $delivery
  "settings" $settings "mounts" $mounts
  "annotations" (dict "checksum/receivers" (sha256sum $delivery.receivers))) }}
{{- end }}
