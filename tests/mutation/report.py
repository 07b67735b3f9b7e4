"""Prints the tallies, and decides whether the checks are sharp enough."""

import tomllib
from pathlib import Path

EQUIVALENTS = Path(__file__).with_name("equivalent.toml")
TARGET_PERCENT = 95


def read_equivalents(path=EQUIVALENTS):
    """Map each exercise to the lines of its listed mutants. One without a reason does not count."""
    return {
        exercise: {line for group in groups if group.get("reason") for line in group["mutants"]}
        for exercise, groups in tomllib.loads(path.read_text("utf-8")).items()
    }


def report(tallies, equivalents):
    """Print each tally as it comes, and return the exit status."""
    total = caught = unlisted = 0
    for exercise, mutants, survivors in tallies:
        listed = equivalents.get(exercise, set())
        print(f"{exercise}: {mutants - len(survivors)} of {mutants} caught", flush=True)
        for line in survivors:
            if line not in listed:
                unlisted += 1
                print(f"    SURVIVED  {line}")
        for line in sorted(listed - set(survivors)):
            print(f"    listed as equivalent, but caught or gone:  {line}")
        total, caught = total + mutants, caught + mutants - len(survivors)

    share = caught / total if total else 1
    equivalent = total - caught - unlisted
    print(f"{caught} of {total} caught ({share:.1%}), {equivalent} equivalent, {unlisted} unlisted")
    if unlisted:
        print(f"Add a check for each survivor, or list it with its reason in {EQUIVALENTS.name}.")
    too_few = 100 * caught < TARGET_PERCENT * total
    if too_few:
        print(f"That is under {TARGET_PERCENT}%. Equivalent mutants count as survivors.")
    return 1 if unlisted or too_few else 0
