"""The long form of the fault suite."""

import argparse
import random
import sys
from collections import Counter

from tests.support.faults import FAULTS, compare

from .traffic import local_broker


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--each", type=int, default=13, help="how many faults of each kind")
    parser.add_argument("--seed", type=int, default=7)
    options = parser.parse_args()
    faults = random.Random(options.seed).sample(FAULTS * options.each, len(FAULTS) * options.each)
    print(f"{len(faults)} faults, about ten seconds each: {dict(Counter(faults))}", flush=True)
    with local_broker() as (broker, folder):
        calm, disturbed = compare(broker, folder, faults, 5_000, options.seed)
    wrong = [key for key in calm.authors | disturbed.authors if calm.authors.get(key) != disturbed.authors.get(key)]
    print(f"posts: {sum(row[0] for row in disturbed.authors.values()):,} of {5_000 * len(faults):,}")
    print(f"authors that differ: {len(wrong)} of {len(calm.authors):,}")
    print(f"alert ids that differ: {len(calm.alert_ids ^ disturbed.alert_ids)} of {len(calm.alert_ids):,}")
    differing = [campaign for campaign in calm.campaigns if campaign not in disturbed.campaigns]
    print(f"campaigns that differ: {len(differing)} of {len(calm.campaigns)}, with {len(disturbed.campaigns)} found")
    print(f"workers that exited by themselves: {len(disturbed.unplanned_exits)}", *disturbed.unplanned_exits, sep="\n")
    sys.exit(bool(wrong or calm.alert_ids ^ disturbed.alert_ids or calm.campaigns != disturbed.campaigns))


if __name__ == "__main__":
    main()
