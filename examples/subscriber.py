"""Prints each alert once. Usage: python subscriber.py localhost:9092 trollwatch.alerts"""

import json
import sys

from kafka import KafkaConsumer

seen = {}
for record in KafkaConsumer(sys.argv[2], bootstrap_servers=sys.argv[1], auto_offset_reset="earliest"):
    alert = json.loads(record.value)
    if alert["revision"] > seen.get(alert["id"], 0):  # a record may come twice
        seen[alert["id"]] = alert["revision"]
        print(alert["kind"], alert["id"], ascii(alert["author"]), alert["group"], alert["risk"], flush=True)
