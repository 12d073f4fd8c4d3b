"""A model in words: its card, its contests, its dictionaries and its polynomials."""

from collections import Counter
from itertools import pairwise
from statistics import fmean

from .card import Contest, Examination
from .model import ORDINARY, Model
from .network import Networks

Sections = dict[str, list[str]]


def card_in_words(model: Model) -> Sections:
    card = model.facts
    accounts = ", ".join(f"{count:,} {name}" for name, count in card.accounts.items())
    settings = ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in card.settings.items())
    sections = {
        "Model": [f"Id {model.id}, weights {model.weights_id}.", f"Settings: {settings or 'none'}."],
        "Training data": [card.data, f"{card.posts:,} posts. Accounts: {accounts}.", f"Credit: {card.credit}"],
        "Threshold": _threshold(model),
        "Examination on sequence C, whose accounts were held out": _examination(card.examination),
        **{
            f"Contest for the {level}' networks: mean deviation from ±100, lower is better": _contest(contests)
            for level, contests in card.contests.items()
        },
        "Limits": card.limits,
        "Warnings": card.warnings,
    }
    return {heading: lines for heading, lines in sections.items() if lines}


def dictionaries_in_words(model: Model, names: list[str], top: int) -> Sections:
    return {
        f"{name}: the strongest of {model.facts.dictionary.get(name, 0):,} entries": [
            f"{'informativeness':>15} {'weight':>7}  {'kind':<10}  entry",
            *(
                f"{entry.informativeness:15.1f} {entry.weight:7.3f}  {entry.kind:<10}  {entry.text!r}"
                for entry in model.glossary.get(name, [])[:top]
            ),
        ]
        for name in names
    }


def polynomials_in_words(model: Model, names: list[str]) -> Sections:
    level, classes = model.post_level, [ORDINARY, *model.groups]
    if level.as_in_papers:
        spelled = [entry.text for entry in model.glossary.get(ORDINARY, [])]
        profiles = [f"count of {text!r}" for text in spelled + ["?"] * level.dictionary.profiles]
    else:
        profiles = [f"{name} profile" for name in classes + ["?"] * level.dictionary.profiles]
    profiles = profiles[: level.dictionary.profiles]
    of_window = [*profiles, "root of the window's length / 100", "log of the number of windows in the post"]
    evidence = [f"{name} score / 100" for name in classes] + profiles
    of_author = [f"faded mean of the {each}" for each in evidence[: model.width - 1]] + ["thinness of the evidence"]
    sections = {}
    for name in names:
        number = classes.index(name)
        score = "score = Y" if level.as_in_papers else "score = 100·tanh(Y/2)"
        rivals = "the other groups" if number else "any group"
        sections[f"{name}, for a window: {score}"] = polynomial(level.networks, number, of_window)
        sections[f"{name}, for an author: Y is the log-odds against {rivals}"] = polynomial(
            model.author_level.networks, number, of_author
        )
    return sections


def polynomial(networks: Networks, output: int, inputs: list[str]) -> list[str]:
    """One line for each input `x` and neuron `y` that the output `Y` depends on, with the range it is clipped to."""
    bounds = list(pairwise([0, *networks.ends.tolist()]))
    needed = {int(networks.outputs[output])}
    for slot in range(max(needed), len(inputs), -1):
        if slot in needed:
            needed.update(networks.factors[slice(*bounds[slot - len(inputs) - 1])].ravel().tolist())
    slots = sorted(needed - {0})
    neurons = [slot for slot in slots if slot > len(inputs)]
    names = {slot: f"x{slot}" for slot in slots} | {slot: f"y{n}" for n, slot in enumerate(neurons, 1)}
    names[slots[-1]] = "Y"

    def term(at: int) -> str:
        powers = Counter(names[slot] for slot in networks.factors[at].tolist() if slot)
        factors = "".join(f"·{name}{('', '²', '³')[power - 1]}" for name, power in powers.items())
        return f"{networks.coefficients[at]:+.6g}{factors}"

    def definition(slot: int) -> str:
        return " ".join(map(term, range(*bounds[slot - len(inputs) - 1]))) if slot in neurons else inputs[slot - 1]

    return [
        "{} = {}   [{:.6g}, {:.6g}]".format(names[slot], definition(slot), *networks.limits[slot - 1]) for slot in slots
    ]


def _threshold(model: Model) -> list[str]:
    lines = [
        f"An author is flagged at a risk of {model.threshold:.3f}, from readable post number {model.min_posts} on. "
        f"That is set for {100 * model.false_alarms:.2g}% false alarms. The watch level is {model.watch_level:.3f}."
    ]
    if not (sample := model.facts.calibration):
        return [*lines, "It is not calibrated on your traffic."]
    platforms = ", ".join(model.calibrated_platforms) or "no named platform"
    return [
        *lines,
        f"It was calibrated on {sample.posts:,} posts from {platforms}. Of the {sample.judged:,} authors with enough "
        f"posts it flags {sample.flagged:,}; the threshold before flagged {sample.flagged_before:,}.",
    ]


def _examination(exam: Examination) -> list[str]:
    def share(pair: tuple[int, int]) -> str:
        return f"{pair[0]:,} of {pair[1]:,} ({pair[0] / max(pair[1], 1):.1%})"

    if not exam.accounts:
        return ["This model has had none."]
    return [
        f"{exam.accounts:,} accounts, after up to 20 posts: AUC {exam.auc:.3f}, {exam.caught_at_1_percent:.1%} of "
        f"trolls caught at 1% false alarms, the right group for {share(exam.right_group)}.",
        f"Flagged at the training threshold: {share(exam.flagged_trolls)} trolls and "
        f"{share(exam.flagged_ordinary)} ordinary accounts.",
        f"Single posts given the right label: {share(exam.right_posts)}.",
    ]


def _contest(contests: list[Contest]) -> list[str]:
    held, kept = [each.deviations for each in contests if each.deviations], Counter(each.kept for each in contests)
    rows = sorted(
        (*(fmean(each[learner][sequence] for each in held if learner in each) for sequence in (0, 1)), learner)
        for learner in (held[0] if held else ())
    )
    return [
        f"{learner:<15} B {b:6.2f}  C {c:6.2f}" + f"  kept for {kept[learner]}" * (learner in kept)
        for b, c, learner in rows
    ]
