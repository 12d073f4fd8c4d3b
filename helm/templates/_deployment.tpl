{{/*
One command as a Deployment. It takes:
  root, component, args, annotations
  values    the component's own values
  settings  options by their TOML names; a map stands for a Secret's key
  mounts    a list of {name, path, source, writable}
  spec      replicas and strategy, by default one pod that is never doubled
*/}}
{{- define "trollwatch.deployment" -}}
{{- $root := .root }}
{{- $pods := include "trollwatch.pods" (list $root .component) }}
{{- $kafka := include "trollwatch.kafka" $root.Values.kafka | fromYaml }}
{{- $scratch := dict "name" "tmp" "path" "/tmp" "source" (dict "emptyDir" dict) "writable" true }}
{{- $mounts := concat (list $scratch) ($kafka.mounts | default list) (.mounts | default list) }}
{{- $settings := mergeOverwrite $kafka.settings (.settings | default dict) (.values.settings | default dict) }}
{{- $container := dict "root" $root "values" .values "settings" $settings "mounts" $mounts -}}
apiVersion: apps/v1
kind: Deployment
{{ include "trollwatch.metadata" (list $root .component) }}
spec:
  {{- .spec | default (dict "replicas" 1 "strategy" (dict "type" "Recreate")) | toYaml | nindent 2 }}
  selector:
    matchLabels: {{- $pods | nindent 6 }}
  template:
    metadata:
      labels: {{- $pods | nindent 8 }}
      {{- with merge dict (.annotations | default dict) (.values.podAnnotations | default dict) }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      automountServiceAccountToken: false
      # A Service named trollwatch would set TROLLWATCH_PORT.
      enableServiceLinks: false
      securityContext: {{- toYaml $root.Values.podSecurityContext | nindent 8 }}
      {{- with $root.Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      {{- with pick .values "nodeSelector" "tolerations" "affinity" }}
      {{- toYaml . | nindent 6 }}
      {{- end }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- $pods | nindent 14 }}
      containers:
        - name: trollwatch
          args: {{ toJson .args }}
          {{- include "trollwatch.container" $container | nindent 10 }}
          ports:
            - { name: http, containerPort: 8470 }
            {{- with .values.port }}
            - { name: source, containerPort: {{ . }} }
            {{- end }}
          # Only readiness waits for recovery. /healthz passes for as long as recovery makes progress.
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            timeoutSeconds: 5
            periodSeconds: 5
          startupProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
            periodSeconds: 5
            failureThreshold: 60
          # A backstop: a stuck worker exits by itself, and a restart does not help while Kafka is away.
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 10
            periodSeconds: 20
            failureThreshold: 30
      volumes:
        {{- range $mounts }}
        - {{ merge (dict "name" .name) .source | toJson }}
        {{- end }}
        {{- range .values.volumes }}
        - {{ toJson . }}
        {{- end }}
{{- end }}

{{- define "trollwatch.container" -}}
{{- $image := .root.Values.image -}}
image: {{ print $image.repository ":" ($image.tag | default .root.Chart.AppVersion) | quote }}
imagePullPolicy: {{ $image.pullPolicy }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }
resources: {{ .values.resources | default dict | toJson }}
env:
  {{- range $name, $value := .settings }}
  - name: TROLLWATCH_{{ upper $name }}
    {{- if kindIs "map" $value }}
    valueFrom:
      secretKeyRef: {{ toJson $value }}
    {{- else }}
    {{- /* toJson, because Helm would print a chat's number as -1.001e+12. */}}
    value: {{ ternary $value (toJson $value) (kindIs "string" $value) | quote }}
    {{- end }}
  {{- end }}
{{- with .values.secret }}
envFrom:
  - secretRef: { name: {{ quote . }} }
{{- end }}
volumeMounts:
  {{- range .mounts }}
  - { name: {{ .name }}, mountPath: {{ .path }}, readOnly: {{ not .writable }} }
  {{- end }}
  {{- range .values.volumeMounts }}
  - {{ toJson . }}
  {{- end }}
{{- end }}

{{/* Takes the root, a component, and the port's name and number. */}}
{{- define "trollwatch.service" -}}
apiVersion: v1
kind: Service
{{ include "trollwatch.metadata" (slice . 0 2) }}
spec:
  selector: {{- include "trollwatch.pods" (slice . 0 2) | nindent 4 }}
  ports:
    - { name: {{ index . 2 }}, targetPort: {{ index . 2 }}, port: {{ index . 3 }} }
{{- end }}
