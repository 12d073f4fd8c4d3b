"""Structured logs on standard error: for people on a terminal, JSON Lines otherwise."""

import logging
import sys

import structlog
from structlog.typing import Processor

from .messages import printable_lines

# These log every retry of what the worker and the commands report once, in plain words.
_CHATTY = "aiokafka", "faust", "kafka", "mode", "trollwatch.stream.worker"  # the last: Faust, in our subclasses


def start_logging(verbose: bool) -> None:
    shared: list[Processor] = [structlog.stdlib.add_log_level, structlog.processors.TimeStamper("iso")]
    structlog.configure(
        [*shared, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        logger_factory=lambda *_: logging.getLogger("trollwatch"),
    )
    rendering: list[Processor] = [structlog.processors.JSONRenderer(ensure_ascii=False)]
    if sys.stderr.isatty():
        for_people = structlog.dev.ConsoleRenderer(colors=False, pad_event_to=0, pad_level=False)
        rendering = [lambda logger, level, event: printable_lines(for_people(logger, level, event))]
    handler = logging.StreamHandler()
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            foreign_pre_chain=[*shared, structlog.stdlib.add_logger_name],
            processors=[
                structlog.stdlib.ProcessorFormatter.remove_processors_meta,
                structlog.processors.format_exc_info,
                *rendering,
            ],
        )
    )
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("trollwatch").setLevel(logging.INFO)
    for name in _CHATTY:
        logging.getLogger(name).setLevel(logging.INFO if verbose else logging.CRITICAL + 1)
