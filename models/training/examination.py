"""How a new model does on sequence C, and where it should not be trusted."""

from typing import Any

import numpy as np
from scipy.stats import mannwhitneyu

from ..card import Examination
from ..evaluation.corpus import Corpus
from ..evaluation.measures import Share, auc, caught
from ..evaluation.thresholds import authors_needed, lowest_rate
from ..evaluation.timelines import Timelines
from ..post_level import PostScores
from .sample import Accounts, C

FEW_ACCOUNTS = 20
SIGNIFICANCE = 0.05


def examination(
    corpus: Corpus, accounts: Accounts, scored: PostScores, timelines: Timelines, flagged: np.ndarray
) -> Examination:
    examined, is_troll = accounts.sequence == C, accounts.label > 0
    risk, group = timelines.after(20)
    readable = examined[corpus.author] & (scored.abstention == 0)
    test: Any = mannwhitneyu(risk[examined & is_troll], risk[examined & ~is_troll], alternative="greater")
    return Examination(
        accounts=int(examined.sum()),
        auc=auc(risk[examined], is_troll[examined]),
        p_value=float(np.nan_to_num(test.pvalue, nan=1)),
        caught_at_1_percent=caught(risk[examined], is_troll[examined]),
        right_group=Share.true((group + 1 == accounts.label)[examined & is_troll]),
        right_posts=Share.true((scored.label + 1 == corpus.label)[readable]),
        flagged_trolls=Share.true(flagged[examined & is_troll]),
        flagged_ordinary=Share.true(flagged[examined & ~is_troll]),
    )


def limits_of(languages: list[str]) -> list[str]:
    return [
        "It reports resemblance for a person to judge. It does not show that anyone is a troll.",
        "It recognises the groups that it was trained on, and catches a new campaign far less often.",
        "The false-alarm rate holds for accounts like its controls. Run `calibrate` on your own traffic.",
        f"It reads the language of its training posts ({', '.join(languages) or 'unlisted'}), and abstains on others.",
    ]


def warnings_for(given: Corpus, used: Corpus, controls: int, rate: float, exam: Examination) -> list[str]:
    warnings = []
    if exam.p_value > SIGNIFICANCE:
        warnings.append(
            f"The model is no better than chance, as far as its {exam.accounts:,} examination accounts can show "
            f"(AUC {exam.auc:.2f}). Do not rely on it: check the labels, or add data."
        )
    if few := [f"`{name}` ({count})" for name, count in used.accounts().items() if count < FEW_ACCOUNTS]:
        warnings.append(f"Too few accounts for steady results in {', '.join(few)}. Aim for {FEW_ACCOUNTS} each.")
    if controls < authors_needed(rate):
        warnings.append(
            f"Too few ordinary accounts to promise {100 * rate:g}% false alarms: {controls:,} can show only "
            f"{lowest_rate(controls):.1%}, and {authors_needed(rate):,} are needed. Add more, or run `calibrate`."
        )
    if len(used.texts) < len(given.texts):
        warnings.append(
            f"It learnt from {len(used.texts):,} of the {len(given.texts):,} posts, to bound time and memory. "
            "Late posts and accounts of the largest classes were left out."
        )
    return warnings
