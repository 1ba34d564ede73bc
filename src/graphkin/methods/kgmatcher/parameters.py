"""The table [parameters.kgmatcher] of the settings."""

from dataclasses import dataclass
from typing import Literal

from graphkin.methods.parameters import Count, Share


@dataclass(frozen=True)
class Parameters:
    """The paper's values where it states them."""

    classifier: Literal["transformer", "dense", "none"] = "transformer"
    """With "none", only the names are matched."""
    exact_filter: bool = True
    """Leave classes whose name both graphs have out of the instance matcher."""
    least_classes: Count = 5
    """A vote needs this many classes a side, or chance would pass the threshold. The filter yields to it."""
    undersample: bool = True
    top_words: Count = 10
    least_majority: Count = 100
    """A smaller class is never undersampled, since it has no examples to spare."""
    most_instances: Count = 1000
    """A class gives at most this many examples, which bounds time and memory."""
    layers: tuple[Count, ...] = (256, 128, 64)
    """The hidden layers of the dense net."""
    epochs: Count = 20
    batch: Count = 64
    learning_rate: Share = 0.001
    fine_tune: bool | None = None
    """Train the transformer too, once its head is trained. By default only on a GPU."""
    fine_tune_epochs: Count = 2
    fine_tune_rate: Share = 2e-5
    name_threshold: Share = 0.8
    threshold: Share = 0.22
    """For the votes, and for the final score unless the setting `threshold` is given."""
