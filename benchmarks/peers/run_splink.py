"""`run_splink.py SOURCE TARGET OUTPUT`: Splink on DuckDB, configured for the generated tables."""

# mypy: disable-error-code="import-not-found"

import sys

# Splink expects cleaned columns: one letter case, codes without punctuation, and words to block on.
CLEANED = """
    select id, name, code, price, words, words[1] as first_word, words[2] as second_word,
        words[-1] as last_word, words[-2] as last_but_one
    from (
        select id, lower(name) as name, regexp_replace(code, '[^A-Z0-9]', '', 'g') as code,
            price::double as price, string_split(lower(name), ' ') as words
        from read_csv(?, all_varchar = true)
    )
"""
BLOCKS = (
    ("code",),
    ("first_word", "second_word"),
    ("last_but_one", "last_word"),
    ("first_word", "last_word"),
    ("first_word", "price"),
    ("last_word", "price"),
)
# Rows have at most one partner, so only pairs that are each other's best are kept.
MUTUAL_BEST = """
    select id_l as source, id_r as target from predictions
    qualify row_number() over (partition by id_l order by match_weight desc) = 1
        and row_number() over (partition by id_r order by match_weight desc) = 1
"""


def main(source: str, target: str, output: str) -> None:
    import duckdb
    import splink.comparison_level_library as level
    from splink import DuckDBAPI, Linker, SettingsCreator, block_on
    from splink.comparison_library import CustomComparison, LevenshteinAtThresholds

    connection = duckdb.connect(config={"autoinstall_known_extensions": False})
    for table, path in (("a", source), ("b", target)):
        connection.execute(f"create table {table} as {CLEANED}", [path])
    shared = "len(list_filter(words_l, lambda word: word in words_r)) / greatest(len(words_l), len(words_r))"
    # Edit distance on whole names would be most of Splink's time.
    names = [level.CustomLevel(f"{shared} >= {share}") for share in (1, 0.7, 0.5, 0.3)]
    prices = [level.ExactMatchLevel("price")]
    prices += [level.PercentageDifferenceLevel("price", share) for share in (0.05, 0.15)]
    settings = SettingsCreator(
        link_type="link_only",
        unique_id_column_name="id",
        blocking_rules_to_generate_predictions=[block_on(*columns) for columns in BLOCKS],
        comparisons=[
            CustomComparison([level.NullLevel("name"), *names, level.ElseLevel()], "name"),
            CustomComparison([level.NullLevel("price"), *prices, level.ElseLevel()], "price"),
            LevenshteinAtThresholds("code", 1),
        ],
        retain_matching_columns=False,
    )
    database = DuckDBAPI(connection)
    linker = Linker([database.register(table, dataset_display_name=table) for table in "ab"], settings)
    linker.training.estimate_probability_two_random_records_match([block_on("code")], recall=0.7)
    linker.training.estimate_u_using_random_sampling(seed=0)
    for column in ("code", "name"):
        linker.training.estimate_parameters_using_expectation_maximisation(block_on(column))
    predictions = linker.inference.predict(threshold_match_probability=0.5).as_duckdbpyrelation()
    predictions.query("predictions", MUTUAL_BEST).write_csv(output, sep="\t", header=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
