"""`run_pyjedai.py SOURCE TARGET OUTPUT`, with the steps and settings of pyJedAI's TF-IDF tutorial."""

# mypy: disable-error-code="import-not-found"

import sys

THRESHOLD = 0.17


def main(source: str, target: str, output: str) -> None:
    import ray

    # pyJedAI starts Ray even when told not to use it, and Ray then probes addresses outside the machine.
    ray.init = lambda *arguments, **options: None

    import pandas
    from pyjedai.block_building import StandardBlocking
    from pyjedai.block_cleaning import BlockFiltering, BlockPurging
    from pyjedai.clustering import UniqueMappingClustering
    from pyjedai.comparison_cleaning import CardinalityEdgePruning
    from pyjedai.datamodel import Data
    from pyjedai.matching import EntityMatching

    first, second = (pandas.read_csv(path, dtype=str, keep_default_na=False) for path in (source, target))
    data = Data(first, "id", dataset_2=second, id_column_name_2="id")
    blocks = StandardBlocking(disable_ray=True).build_blocks(data, tqdm_disable=True)
    for step in (BlockPurging(), BlockFiltering(ratio=0.8), CardinalityEdgePruning(weighting_scheme="X2")):
        blocks = step.process(blocks, data, tqdm_disable=True)
    matcher = EntityMatching(metric="cosine", tokenizer="char_tokenizer", vectorizer="tfidf", qgram=3)
    clustering = UniqueMappingClustering()
    clusters = clustering.process(matcher.predict(blocks, data, tqdm_disable=True), data, THRESHOLD)
    pairs = clustering.export_to_df(clusters).set_axis(["source", "target"], axis="columns")
    pairs.to_csv(output, sep="\t", index=False)


if __name__ == "__main__":
    main(*sys.argv[1:])
