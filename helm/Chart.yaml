apiVersion: v2
name: trollwatch
description: A streaming monitor that says which social-media accounts write like known troll groups
type: application
version: 0.1.0
appVersion: "0.1.0"
kubeVersion: ">=1.27.0-0"
