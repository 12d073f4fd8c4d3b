# docs/kubernetes.md is the manual.

image:
  # No image is published: build the Dockerfile and push it to your own registry.
  repository: trollwatch
  tag: "" # the chart's appVersion
  pullPolicy: IfNotPresent
  pullSecrets: [] # names

kafka:
  brokers: ["kafka:9092"]
  topicPrefix: trollwatch
  # The most workers that can share the load. It cannot change once the topics exist.
  partitions: 8
  tls:
    enabled: null # on with SASL or either Secret; false lets SASL go unencrypted
    caSecret: "" # for a private authority
    caKey: ca.crt
    clientSecret: "" # for a client certificate
    certKey: tls.crt
    keyKey: tls.key
  sasl:
    secret: ""
    mechanism: SCRAM-SHA-512
    username: "" # if the Secret holds none
    usernameKey: username
    passwordKey: password

# How long stored posts, quiet authors and cases are kept.
retentionDays: 30

model:
  # A bundle's path in the workers' containers. Without one, the bundled model is used.
  path: ""
  # Any volume source, mounted read-only at /models, such as {persistentVolumeClaim: {claimName: models}}.
  volume: {}

# The worker, each connector, the console and delivery all take:
#   settings: the command's options by their TOML names, such as {alert_budget: 100}
#   secret: an existing Secret whose keys are TROLLWATCH_* variables
#   resources, volumes, volumeMounts, podAnnotations, nodeSelector, tolerations, affinity: as in Kubernetes

worker:
  replicas: 2
  resources:
    requests: { cpu: 500m, memory: 1Gi }
    limits: { memory: 1Gi }
  # Needs KEDA, and a Prometheus that scrapes the ServiceMonitor. `replicas` is then the least.
  autoscaling:
    enabled: false
    prometheusUrl: ""
    maxReplicas: 0 # one for each partition
    lagPerWorker: 1000 # unread records, of 1 to 1,000 posts each

# One pod each. Your list replaces this one. `port` opens a Service for a source that listens, such as http:0.0.0.0:8471.
connectors:
  - name: demo
    sources: [synthetic]
connectorDefaults:
  resources:
    requests: { cpu: 100m, memory: 384Mi }
    limits: { memory: 384Mi }

console:
  enabled: true
  # An existing Secret with the key `password`. Without one, a password is made at the first install.
  passwordSecret: ""
  # Where analysts reach it, for links in notices. Its host name is allowed.
  url: ""
  resources:
    requests: { cpu: 100m, memory: 512Mi }
    limits: { memory: 1Gi } # with the process that draws portraits

delivery:
  enabled: true
  # The text of a --receivers file. Write secrets in it as ${NAME}, and give them in `secret`.
  receivers: ""
  # Notes what has been sent. Without it, each restart sends the last day's alerts again.
  persistence:
    enabled: true
    size: 1Gi
    storageClass: ""
  resources:
    requests: { cpu: 50m, memory: 384Mi }
    limits: { memory: 384Mi }

podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  seccompProfile: { type: RuntimeDefault }

networkPolicy:
  enabled: true
  # Who may scrape metrics. The console's pages share that port, behind their password.
  metricsFrom:
    - namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: monitoring } }
  # Who may reach the console, and connectors that listen. Add your ingress controller.
  clientsFrom:
    - podSelector: {}
  # Egress rules for workers and the console. Without any, the ports of kafka.brokers are open.
  kafkaEgress: []

monitoring:
  # These two need the Prometheus operator. `labels` are those that your Prometheus selects by.
  serviceMonitor: false
  rules: false
  labels: {}
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboards: false
  dashboardLabels: { grafana_dashboard: "1" }
