"""From scored posts to author evidence and alerts, and the two runners that keep it durable."""
