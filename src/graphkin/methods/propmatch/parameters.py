"""What can be set under [parameters.propmatch]."""

from dataclasses import dataclass
from typing import Literal

from graphkin.errors import GraphkinError
from graphkin.methods.parameters import Count, Share


@dataclass(frozen=True)
class Parameters:
    """The numbers are the authors' unless said otherwise. Each switch takes out one part of the method."""

    threshold: Share = 0.65
    """A pair whose score exceeds this is accepted."""
    boost: Share = 0.66
    """What the confidence map adds to the similarity of two classes."""
    passes: Count = 2
    word_threshold: Share = 0.8
    """The Jaro-Winkler similarity from which two words count as one."""
    gate: Share = 0.95
    """Sentences are compared only where both domains and ranges are more similar than this…"""
    label_gate: Share = 0.1
    """…and the labels less similar than this."""
    sentence_threshold: Share | None = None
    """The least cosine of two sentences that counts; by default it suits the encoder."""
    longest_core: Count | None = None
    """Compare sentences only where neither core has more words. The paper has no limit, its code one."""
    word_floor: Share = 0.65
    """The similarity of two one-word domains at a cosine of zero. The authors' vectors accept words as
    far apart as "paper" and "contribution", whose cosine is near zero in the built-in ones. At the default,
    which is the threshold, any positive cosine passes."""
    combine: Literal["minimum", "mean"] = "minimum"
    trim: bool = True
    core_words: bool = True
    word_vectors: bool = True
    sentences: bool = True
    inverses: bool = True

    def __post_init__(self) -> None:
        if self.boost <= self.threshold:
            raise GraphkinError(
                f"[parameters.propmatch]: boost is {self.boost}, but must exceed the threshold, "
                f"{self.threshold}. To do without the confidence map, set passes = 1."
            )
