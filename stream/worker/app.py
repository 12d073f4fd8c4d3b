"""The Faust app's settings. Most of Faust's defaults lose or double-count data, or open a port."""

from pathlib import Path

import faust
import mode

from ...connectors.broker.cluster import MAX_RECORD_BYTES, Cluster
from .internals import App, AuthorsTable


def make_app(cluster: Cluster, partitions: int, session_seconds: float, scratch: Path) -> App:
    context = cluster.ssl_context()
    credentials = context and faust.SSLCredentials(context)
    if cluster.sasl_username:
        credentials = faust.SASLCredentials(
            username=cluster.sasl_username,
            password=cluster.sasl_password,
            mechanism=cluster.sasl_mechanism,
            ssl_context=context,
        )
    return App(
        cluster.workers_group,
        broker=[f"kafka://{server}" for server in cluster.servers],
        broker_credentials=credentials,
        broker_client_id="trollwatch-worker",
        broker_session_timeout=session_seconds,
        broker_heartbeat_interval=min(1, session_seconds / 4),  # also how soon a rebalance is noticed
        broker_rebalance_timeout=max(20, session_seconds),
        broker_request_timeout=max(40, 2 * session_seconds),
        consumer_auto_offset_reset="earliest",
        # A broker that is starting may know no topics yet, and then nobody is given any until the next refresh.
        consumer_metadata_max_age_ms=3_000,
        producer_max_request_size=MAX_RECORD_BYTES,
        producer_max_batch_size=256_000,
        key_serializer="raw",
        value_serializer="raw",
        agent_supervisor=mode.CrashingSupervisor,
        stream_buffer_maxsize=8,  # each event is a whole fetch, of up to a megabyte
        stream_recovery_delay=0,
        Table=AuthorsTable,
        table_standby_replicas=0,
        topic_partitions=partitions,
        topic_allow_declare=False,
        topic_disable_leader=True,
        web_enabled=False,
        datadir=scratch,
    )
