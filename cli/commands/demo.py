from msgspec.structs import replace

from ...connectors.synthetic import SyntheticSource
from ...stream.delivery.dispatch import Delivery
from .. import settings
from ..console_options import Pages, console_options
from ..delivery_options import delivery_options
from ..messages import note
from ..monitor import monitor
from ..service import Service, service_options
from ..watch_options import Watch, watch_options

NOTICE = "This stream is synthetic: every account and post is made up. The scores are the real model's."


@settings.command
@settings.option("--once", is_flag=True, help="Go through the stream at full speed, and end.")
@watch_options
@service_options
@console_options
@delivery_options
def command(once: bool, watch: Watch, service: Service, pages: Pages, delivery: Delivery) -> None:
    """Watch a synthetic stream with the real model, in the console. Nothing is kept."""
    note(NOTICE)
    watch = watch._replace(settings=replace(watch.settings, campaigns=True))
    monitor([SyntheticSource(endless=not once)], None, watch, service, pages, delivery, once, NOTICE)
