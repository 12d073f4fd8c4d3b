"""The evaluation in plain words."""

from ..model import Model
from .figures import GROUP_AFTER, Figures
from .measures import Share
from .simulation import POSTS_BEFORE_TAKEOVER


def in_words(figures: Figures, model: Model) -> dict[str, list[str]]:
    """Sentences under their headings."""
    sections = {
        "The data": _data(figures, model),
        "At the model's threshold, over whole timelines": _at_threshold(figures, model),
        "Troll accounts caught if 1% of ordinary accounts may be flagged": [
            f"After {posts} post{'s' * (posts > 1)}: {figure}" for posts, figure in figures.caught_after.items()
        ],
        "How many alerts would be right": [
            f"If 1 account in {1 / prevalence:,.0f} is a troll: {figure}"
            for prevalence, figure in figures.precision.items()
        ],
        "Groups, posts and ranking": _groups_and_posts(figures),
        "Simulated by drawing again from each account's own posts": _simulated(figures),
        "Warnings": _warnings(figures, model),
    }
    return {heading: lines for heading, lines in sections.items() if lines}


def _data(figures: Figures, model: Model) -> list[str]:
    accounts = ", ".join(f"{count:,} {name}" for name, count in figures.accounts.items())
    reasons = ", ".join(f"{why.replace('_', ' ')} {share.value:.1%}" for why, share in figures.abstained.items())
    return [
        f"{figures.posts:,} posts by {sum(figures.accounts.values()):,} accounts: {accounts}.",
        f"Posts that gave no evidence: {reasons}.",
        f"{figures.undecided.some:,} accounts are undecided: a verdict needs {model.min_posts} or more readable posts.",
        "Ranges in brackets are 95% intervals. The figures hold only if the model never saw these accounts.",
    ]


def _at_threshold(figures: Figures, model: Model) -> list[str]:
    return [
        f"Troll accounts flagged: {figures.flagged_trolls}",
        *_parts(figures.flagged_by_group),
        f"Ordinary accounts flagged (set for at most {100 * model.false_alarms:.2g}%): {figures.flagged_ordinary}",
        *_parts(figures.flagged_by_source),
        f"Ordinary accounts that reach the watch level, where posts are stored: {figures.watched_ordinary}",
    ]


def _parts(shares: dict[str, Share]) -> list[str]:
    return [f"  {name}: {share}" for name, share in shares.items()] if len(shares) > 1 else []


def _groups_and_posts(figures: Figures) -> list[str]:
    group = f"Right group for a troll account, after {GROUP_AFTER} posts: {figures.right_group}"
    return [
        *[group] * (len(figures.confusion) > 1),
        f"Right label for a single post: {figures.right_posts}",
        "AUC of posts' scores (0.5 is chance, 1 is perfect): {:.3f} ({:.3f} to {:.3f})".format(*figures.post_auc),
        "AUC of accounts' risks, after up to {} posts: {:.3f} ({:.3f} to {:.3f})".format(
            GROUP_AFTER, *figures.account_auc
        ),
    ]


def _simulated(figures: Figures) -> list[str]:
    lines = [f"Ordinary accounts flagged within {n:,} posts: {share}" for n, share in figures.flagged_within.items()]
    if figures.takeover_delay is not None:
        lines.append(
            f"When a troll takes over an account with {POSTS_BEFORE_TAKEOVER:,} ordinary posts, "
            f"half are flagged within {figures.takeover_delay:.0f} posts."
        )
    return lines


def _warnings(figures: Figures, model: Model) -> list[str]:
    warnings = []
    if figures.post_auc.low <= 0.5:
        warnings.append("On this file the model is no better than chance.")
    if figures.flagged_ordinary.figure.low > model.false_alarms:
        warnings.append("There are more false alarms than the threshold was set for. Run `calibrate` on such accounts.")
    if figures.flagged_ordinary.of < 100:
        warnings.append("There are fewer than 100 ordinary accounts, too few to measure 1% false alarms.")
    if unknown := [name for name in figures.confusion if name not in model.groups]:
        warnings.append(f"The model was not trained on {', '.join(unknown)}: any alert counts as catching them.")
    return warnings
