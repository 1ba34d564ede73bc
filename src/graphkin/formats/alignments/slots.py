"""The slots of SSSOM 1.0 and 1.1, which are also the names of a curator's columns in every other format."""

ROLES = {"source": "subject", "target": "object"}
LITERAL = "rdfs literal"


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.split())


# In the order of the specification.
SLOTS = _names(
    """
    record_id subject_id subject_label subject_category predicate_id predicate_label predicate_modifier
    object_id object_label object_category mapping_justification author_id author_label reviewer_id
    reviewer_label creator_id creator_label license subject_type subject_source subject_source_version
    object_type object_source object_source_version predicate_type mapping_provider mapping_source
    mapping_cardinality cardinality_scope mapping_tool mapping_tool_id mapping_tool_version mapping_date
    publication_date review_date confidence reviewer_agreement curation_rule curation_rule_text
    subject_match_field object_match_field match_string subject_preprocessing object_preprocessing
    similarity_score similarity_measure see_also issue_tracker_item other comment
    """
)
# The slots that an alignment holds under names of its own.
RENAMED = {
    "subject_id": "source",
    "subject_label": "source_label",
    "predicate_id": "predicate",
    "object_id": "target",
    "object_label": "target_label",
    "mapping_justification": "justification",
    "confidence": "confidence",
    "comment": "evidence",
}
FURTHER = tuple(slot for slot in SLOTS if slot not in RENAMED)
PROVENANCE = ("justification", *FURTHER)
REQUIRED = _names("subject_id predicate_id object_id mapping_justification")
# These hold one CURIE.
REFERENCES = REQUIRED + _names(
    "record_id subject_source object_source mapping_source mapping_tool_id issue_tracker_item"
)
# These hold CURIEs between bars, or a list of them in the header.
REFERENCE_LISTS = _names(
    """
    author_id reviewer_id creator_id curation_rule subject_match_field object_match_field
    subject_preprocessing object_preprocessing
    """
)
# In the header, these speak for every row, unless any row has a value of its own.
PROPAGATED = _names(
    """
    subject_type subject_source subject_source_version object_type object_source object_source_version
    predicate_type mapping_provider cardinality_scope mapping_tool mapping_tool_id mapping_tool_version
    mapping_date curation_rule curation_rule_text subject_match_field object_match_field
    subject_preprocessing object_preprocessing similarity_measure
    """
)
# In the header, these speak of the set. A row needs its own only once it has moved into another set.
CREDITS = _names("license creator_id creator_label")
SET_ONLY = _names(
    """
    sssom_version curie_map mapping_set_id mapping_set_version mapping_set_source mapping_set_title
    mapping_set_description mapping_set_confidence issue_tracker extension_definitions
    """
)
HEADER_SLOTS = SET_ONLY + CREDITS + PROPAGATED + _names("publication_date see_also other comment")
