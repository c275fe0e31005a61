"""Sets each row's costs beside the targets."""

from tests.bench.figures import Figure, ms, none
from tests.bench.wide.rows import lacking_rows
from tests.bench.wide.timing import MAX_GROWTH, MAX_MORE_QUERIES
from tests.bench.wide.world import LARGE, USUAL

MAX_BASELINES = 10


def figures(run, baseline):
    rated = [
        _rate(row, run.costs[row, USUAL], run.costs[row, LARGE], baseline)
        for row in run.rows
        if row not in run.failures
    ]
    rated.sort(key=lambda each: each[0], reverse=True)
    yield Figure("Each row: its usual time and baselines; its time at ten times the size and growth; its queries", "")
    for _, lines in rated:
        yield from lines
    yield ms("The baseline, median", baseline)
    yield Figure("Rows", str(len(run.rows)))
    yield none("Rows that miss a target", sum(not lines[0].met for _, lines in rated))
    for row, why in run.failures.items():
        yield Figure(f"{row.name:<64} failed {why}", "", "success", met=False)
    for name in lacking_rows():
        yield Figure(name, "no row", "a row", met=False)


def _rate(row, usual, large, baseline):
    """Return how far a row is from the target that it does worst by, which is 1 if it only just meets it, and lines."""
    baselines, growth = usual.seconds / baseline, large.seconds / usual.seconds
    few, many = usual.queries.total(), large.queries.total()
    shares = {f"{MAX_GROWTH} × its usual": growth / MAX_GROWTH, "no query a row": (many - few) / MAX_MORE_QUERIES}
    if not row.exempt:
        shares[f"{MAX_BASELINES} baselines"] = baselines / MAX_BASELINES
    target = max(shares, key=shares.get)
    measured = (
        f"{usual.seconds * 1000:6.1f} ms {baselines:5.1f} ×{'*' if row.exempt else ' '}"
        f"{large.seconds * 1000:7.1f} ms {growth:5.1f} × {few:4} {many:4}"
    )
    lines = [Figure(f"{row.name:<64}", measured, target, shares[target] <= 1)]
    if not large.has_no_query_for_each_row(usual):
        [(sql, count)] = (large.queries - usual.queries).most_common(1)
        lines.append(Figure(f"    {count} more of: {sql[:30]} … {sql.rpartition(' FROM ')[2][:110]}", ""))
    return shares[target], lines
