"""`run_splink_dedupe.py TABLE OUTPUT`, with comparisons and rules after Splink's own examples."""

# mypy: disable-error-code="import-not-found"

import sys

THRESHOLD = 0.9
# The first letters of some columns, for blocking.
GIVEN_2, GIVEN_3 = "substr(first_name, 1, 2)", "substr(first_name, 1, 3)"
FAMILY_2, FAMILY_4 = "substr(surname, 1, 2)", "substr(surname, 1, 4)"
AREA, DISTRICT, YEAR = "substr(postcode_fake, 1, 2)", "substr(postcode_fake, 1, 3)", "substr(dob, 1, 4)"
FEBRL = {
    "blocks": [[name] for name in ("soc_sec_id", "given_name", "surname", "date_of_birth", "postcode")],
    "sure": [["soc_sec_id"], ["given_name", "surname", "date_of_birth"]],
    "training": [["date_of_birth"], ["postcode"]],
}
HISTORICAL = {
    "blocks": [
        [GIVEN_3, FAMILY_4],
        [GIVEN_2, FAMILY_2, YEAR],
        *(["dob", other] for other in ("surname", "first_name", "birth_place", DISTRICT)),
        *([place, name] for place in ("postcode_fake", DISTRICT) for name in ("first_name", "surname")),
    ],
    "sure": [["first_name", "surname", "dob"], [GIVEN_2, "surname", AREA], ["dob", "postcode_fake"]],
    "training": [["first_name", "surname"], ["dob"]],
}
CUSTOMERS = {
    "blocks": [
        ["email"],
        ["first_name", "last_name", "town"],
        ["street", "town"],
        *(["born", other] for other in ("first_name", "last_name", "street")),
    ],
    "sure": [["email"], ["first_name", "last_name", "born"]],
    "training": [["email"], ["first_name", "last_name"]],
}


def main(table: str, output: str) -> None:
    import duckdb
    import splink.comparison_library as compare
    from splink import DuckDBAPI, Linker, SettingsCreator, block_on

    connection = duckdb.connect(config={"autoinstall_known_extensions": False})
    connection.execute("create table people as from read_csv(?, all_varchar = true)", [table])
    if "soc_sec_id" in connection.table("people").columns:
        rules, recall, counted = FEBRL, 0.9, ["street_number", "postcode"]
        comparisons = [
            compare.NameComparison("given_name"),
            compare.NameComparison("surname"),
            compare.DateOfBirthComparison("date_of_birth", input_is_string=True, datetime_format="%Y%m%d"),
            compare.DamerauLevenshteinAtThresholds("soc_sec_id", [2]),
        ]
    elif "email" in connection.table("people").columns:
        rules, recall, counted = CUSTOMERS, 0.8, ["town"]
        comparisons = [
            compare.NameComparison("first_name"),
            compare.NameComparison("last_name"),
            compare.DateOfBirthComparison("born", input_is_string=True),
            compare.DamerauLevenshteinAtThresholds("street", [2]),
            compare.DamerauLevenshteinAtThresholds("email", [2]),
        ]
    else:
        rules, recall, counted = HISTORICAL, 0.6, ["birth_place", "occupation"]
        comparisons = [
            compare.ForenameSurnameComparison(
                "first_name", "surname", forename_surname_concat_col_name="first_and_surname"
            ),
            compare.DateOfBirthComparison("dob", input_is_string=True),
            compare.PostcodeComparison("postcode_fake"),
        ]
    comparisons += [compare.ExactMatch(name).configure(term_frequency_adjustments=True) for name in counted]
    blocks, sure, training = ([block_on(*columns) for columns in each] for each in rules.values())
    settings = SettingsCreator(
        link_type="dedupe_only",
        unique_id_column_name="id",
        blocking_rules_to_generate_predictions=blocks,
        comparisons=comparisons,
        retain_matching_columns=False,
    )
    linker = Linker(DuckDBAPI(connection).register("people"), settings)
    linker.training.estimate_probability_two_random_records_match(sure, recall=recall)
    linker.training.estimate_u_using_random_sampling(seed=0)
    for rule in training:
        linker.training.estimate_parameters_using_expectation_maximisation(rule)
    predictions = linker.inference.predict(threshold_match_probability=THRESHOLD)
    clusters = linker.clustering.cluster_pairwise_predictions_at_threshold(predictions, THRESHOLD)
    clusters.as_duckdbpyrelation().select("id, cluster_id as cluster").write_csv(
        output, sep="\t", header=True
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
