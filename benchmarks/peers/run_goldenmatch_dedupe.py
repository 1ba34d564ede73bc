"""`run_goldenmatch_dedupe.py TABLE OUTPUT`: GoldenMatch with no settings, on all columns but the id."""

# mypy: disable-error-code="import-not-found"

import sys


def main(table: str, output: str) -> None:
    import polars as pl
    from goldenmatch import dedupe_df

    rows = pl.read_csv(table, infer_schema=False)
    clusters = list(range(len(rows)))
    for cluster in dedupe_df(rows.drop("id")).clusters.values():
        for member in cluster["members"]:
            clusters[member] = cluster["members"][0]
    rows.select("id", cluster=pl.Series(clusters)).write_csv(output, separator="\t")


if __name__ == "__main__":
    main(*sys.argv[1:])
