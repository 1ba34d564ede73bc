"""BERT's tokenizer over those tokens that some texts could use, since building it for all takes a second."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
# As the model's configuration has them. A longer word is unknown as a whole.
MOST_TOKENS, MOST_LETTERS = 256, 100


class Vocabulary:
    """A file with a token on each line, whose id is the number of the line."""

    def __init__(self, path: Path) -> None:
        tokens = pl.Series("token", [path.read_text(encoding="utf-8")]).str.split("\n")[0]
        self._tokens = tokens.to_frame("token").with_row_index("id").select("token", "id")

    def ids(self, texts: Sequence[str]) -> list[list[int]]:
        """Those of each text's tokens, between [CLS] and [SEP]."""
        from tokenizers import BertWordPieceTokenizer, normalizers, pre_tokenizers

        plain = normalizers.BertNormalizer(lowercase=False).normalize_str(" ".join(texts))
        words = {word for word, _ in pre_tokenizers.BertPreTokenizer().pre_tokenize_str(plain)}
        pieces = {
            "##" * bool(start) + word[start:end]
            for word in words
            if len(word) <= MOST_LETTERS
            for end in range(len(word) + 1)
            for start in range(end)
        }
        used = self._tokens.filter(pl.col("token").is_in([*SPECIAL, *pieces]))
        tokenizer = BertWordPieceTokenizer(dict(used.iter_rows()), lowercase=False)
        tokenizer.enable_truncation(MOST_TOKENS)
        return [found.ids for found in tokenizer.encode_batch(list(texts))]
