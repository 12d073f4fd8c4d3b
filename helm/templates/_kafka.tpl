{{/* How every container reaches Kafka, as the settings and mounts that "trollwatch.deployment" takes. */}}
{{- define "trollwatch.kafka" -}}
{{- $tls := .tls }}
{{- $sasl := .sasl -}}
settings:
  broker: {{ join "," .brokers | quote }}
  topic_prefix: {{ .topicPrefix | quote }}
  partitions: {{ .partitions }}
  {{- if kindIs "bool" $tls.enabled }}
  tls: {{ $tls.enabled }}
  {{- end }}
  {{- if $tls.caSecret }}
  tls_ca: /kafka/ca/{{ $tls.caKey }}
  {{- end }}
  {{- if $tls.clientSecret }}
  tls_cert: /kafka/client/{{ $tls.certKey }}
  tls_key: /kafka/client/{{ $tls.keyKey }}
  {{- end }}
  {{- if $sasl.secret }}
  sasl_mechanism: {{ $sasl.mechanism }}
  {{- with $sasl.username }}
  sasl_username: {{ quote . }}
  {{- else }}
  sasl_username: { name: {{ quote $sasl.secret }}, key: {{ quote $sasl.usernameKey }} }
  {{- end }}
  sasl_password: { name: {{ quote $sasl.secret }}, key: {{ quote $sasl.passwordKey }} }
  {{- else if $sasl.username }}
  {{- fail "kafka.sasl.username needs kafka.sasl.secret, a Secret that holds the password." }}
  {{- end }}
mounts:
  {{- with $tls.caSecret }}
  - name: kafka-ca
    path: /kafka/ca
    # Only the certificate, as an authority's Secret may hold its key too.
    source:
      secret: { secretName: {{ quote . }}, items: [{ key: {{ quote $tls.caKey }}, path: {{ quote $tls.caKey }} }] }
  {{- end }}
  {{- with $tls.clientSecret }}
  - name: kafka-client
    path: /kafka/client
    source:
      secret: { secretName: {{ quote . }} }
  {{- end }}
{{- end }}
