"""The few kinds of panel that the dashboards use."""

import re
from string import ascii_uppercase

from grafana_foundation_sdk.builders import bargauge, common, dashboard, prometheus, stat, timeseries
from grafana_foundation_sdk.models import common as styles
from grafana_foundation_sdk.models import dashboard as kinds

Panel = stat.Panel | timeseries.Panel | bargauge.Panel
Queries = dict[str, str]  # PromQL by legend
_SOURCE = styles.DataSourceRef(type_val="prometheus", uid="${datasource}")
_NEUTRAL = "blue"


def board(name: str, title: str, rows: dict[str, list[Panel]]) -> kinds.Dashboard:
    job = (
        dashboard.QueryVariable("job")
        .label("Installation")
        .datasource(_SOURCE)
        .query("label_values(trollwatch_partitions, job)")
        .refresh(kinds.VariableRefresh.ON_TIME_RANGE_CHANGED)
    )
    others = dashboard.DashboardLink("trollwatch").type(kinds.DashboardLinkType.DASHBOARDS).tags(["trollwatch"])
    built = (
        dashboard.Dashboard(f"trollwatch: {title}")
        .uid(f"trollwatch-{name}")
        .tags(["trollwatch"])
        .time("now-1h", "now")
        .refresh("30s")
        .tooltip(kinds.DashboardCursorSync.CROSSHAIR)
        .link(others.include_vars(True).keep_time(True))
        .with_variable(dashboard.DatasourceVariable("datasource").label("Prometheus").type("prometheus"))
        .with_variable(job)
    )
    for heading, panels in rows.items():
        built.with_row(dashboard.Row(heading))
        for panel in panels:
            built.with_panel(panel)
    result = built.build()
    for link in result.links or []:
        # The library's default hides it in a menu.
        link.placement = None  # pyright: ignore[reportAttributeAccessIssue]
    for position, each in enumerate(result.panels or [], 1):
        each.id_val = position
    return result


def number(title: str, about: str, query: str, unit: str = "short", warn_from: float | None = None) -> stat.Panel:
    panel = stat.Panel().graph_mode(styles.BigValueGraphMode.NONE).reduce_options(_latest()).span(4).height(4)
    _fill(panel, title, about, {title: query}, unit, instant=True)
    return panel.thresholds(_colours(_NEUTRAL, warn_from))


def names(title: str, about: str, queries: Queries, colour: str = _NEUTRAL) -> stat.Panel:
    """Shows the legends of the series that exist."""
    panel = stat.Panel().text_mode(styles.BigValueTextMode.NAME).reduce_options(_latest()).span(24).height(3)
    _fill(panel, title, about, queries, "none", instant=True)
    return panel.graph_mode(styles.BigValueGraphMode.NONE).thresholds(_colours(colour))


def lines(title: str, about: str, queries: Queries, unit: str = "short", stacked: bool = False) -> timeseries.Panel:
    legend = common.VizLegendOptions().show_legend(True).display_mode(styles.LegendDisplayMode.LIST)
    panel = timeseries.Panel().legend(legend.placement(styles.LegendPlacement.BOTTOM)).min(0).span(8).height(8)
    panel.tooltip(common.VizTooltipOptions().mode(styles.TooltipDisplayMode.MULTI)).fill_opacity(40 if stacked else 5)
    _fill(panel, title, about, queries, unit, instant=False)
    return panel.stacking(common.StackingConfig().mode(styles.StackingMode.NORMAL)) if stacked else panel


def bars(title: str, about: str, queries: Queries, unit: str = "short") -> bargauge.Panel:
    panel = bargauge.Panel().orientation(styles.VizOrientation.HORIZONTAL).reduce_options(_latest()).span(8).height(8)
    _fill(panel, title, about, queries, unit, instant=True)
    return panel.display_mode(styles.BarGaugeDisplayMode.BASIC).min(0).thresholds(_colours(_NEUTRAL))


def _fill(panel: Panel, title: str, about: str, queries: Queries, unit: str, instant: bool) -> None:
    panel.title(title).description(about).unit(unit).datasource(_SOURCE)
    for letter, (legend, query) in zip(ascii_uppercase, queries.items(), strict=False):
        target = prometheus.Dataquery().ref_id(letter).legend_format(legend).expr(_of_one_job(query))
        panel.with_target(target.instant() if instant else target.range())


def _of_one_job(query: str) -> str:
    """Adds the chosen job to every metric's selector."""

    def select(found: re.Match[str]) -> str:
        labels = [label for label in (found[2] or "").split(", ") if label and not label.startswith("job=")]
        return found[1] + "{" + ", ".join(['job="$job"', *labels]) + "}"

    return re.sub(r"\b(trollwatch_\w+|process_\w+|up|ALERTS)\b(?:\{(.*?)\})?", select, " ".join(query.split()))


def _latest() -> common.ReduceDataOptions:
    return common.ReduceDataOptions().calcs(["lastNotNull"])


def _colours(usual: str, warn_from: float | None = None) -> dashboard.ThresholdsConfig:
    steps = [kinds.Threshold(color=usual)]
    if warn_from is not None:
        steps.append(kinds.Threshold(value=warn_from, color="orange"))
    return dashboard.ThresholdsConfig().mode(kinds.ThresholdsMode.ABSOLUTE).steps(steps)
