"""Alignments as other tools and people write them."""

import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphkin.errors import GraphkinError
from graphkin.formats.alignments import alignment_bytes, read_alignment

SSSOM = """\
# license: https://creativecommons.org/publicdomain/zero/1.0/
# curie_map:
#   A: http://a.example/
#   NO: http://b.example/
subject_id	predicate_id	predicate_modifier	object_id	mapping_justification
A:1	owl:equivalentClass		NO:1	semapv:ManualMappingCuration
A:2	skos:exactMatch	Not	NO:2	semapv:MappingReview
A:3	skos:exactMatch		sssom:NoTermFound	semapv:MappingReview
A:4	skos:broadMatch		NO:4	semapv:LexicalMatching
A:5	skos:closeMatch		NO:5	semapv:LexicalMatching
A:6	skos:broadMatch	Not	NO:6	semapv:LexicalMatching
"""
XML = """<?xml version='1.0' encoding='iso-8859-1'?>
<!DOCTYPE rdf:RDF [<!ENTITY a "http://a.example/">]>
<rdf:RDF xmlns='http://knowledgeweb.semanticweb.org/heterogeneity/alignment#' stray='1'
  xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'>
<Alignment><onto1><Ontology rdf:about='http://a.example/'/></onto1><onto2>b</onto2>
<map><Cell cid='1'><!-- checked --><entity1 rdf:resource='&a;é'/><entity2 rdf:resource='http://b.example/1'/>
  <measure rdf:datatype='xsd:float'> .5 </measure><relation> &lt; </relation></Cell></map>
<map><Cell><entity1><Class rdf:about='&a;2'/></entity1><entity2 rdf:resource='http://b.example/2'/></Cell></map>
</Alignment></rdf:RDF>"""


@pytest.fixture
def read(tmp_path):
    def saved(content, name="pairs.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_alignment(tmp_path / name)

    return saved


def triples(alignment):
    return alignment.frame.select("source", "target", "relation").rows()


@pytest.mark.parametrize(
    "text",
    [
        "source,target\n01,b1\n02,b2\n",
        "\ufeffKnown pairs;\r\n;\r\n TARGET ;Source\r\nb1;01\r\n;\r\nb2;02\r\n",
        "01\tb1\n02\tb2\n",
        "01,b1,=,1.0\n02,b2,=,0.5\n",
        "mouse,human\n01,b1\n02,b2\n",
        "idShop,idStock\n01,b1\n02,b2\n",
        "SrcEntity\tTgtEntity\tScore\n01\tb1\t1\n02\tb2\t1\n",
        "note,source_id,target_id,Relation\nx,01,b1,skos:exactMatch\ny,02,b2,\n",
        "source;target;confidence\n01;b1;0,5\n02;b2;50%\n",
    ],
)
def test_a_table_of_pairs_is_read_under_any_usual_header_or_none(read, text):
    assert triples(read(text)) == [("01", "b1", "="), ("02", "b2", "=")]


def test_a_first_pair_of_words_is_not_taken_for_a_header(read):
    assert triples(read("Saw,Säge\nAxe,Axt\n")) == [("Saw", "Säge", "="), ("Axe", "Axt", "=")]


@pytest.mark.parametrize(
    "text",
    [
        "source,target,relation\n1,2,=\n3,4,!=\n",
        "ltable_id,rtable_id,label\n1,2,1\n3,4,0\n",
        "1,2,yes\n3,4,No\n",
    ],
)
def test_a_pair_marked_as_wrong_is_refused(read, text):
    assert triples(read(text)) == [("1", "2", "="), ("3", "4", "!=")]


@pytest.mark.parametrize(
    "text",
    [
        SSSOM,
        "\ufeff" + SSSOM.replace("\n", "\t\t\r\n"),
        SSSOM.replace("\n", "\r"),
        "Our pairs\n\n" + SSSOM,
        SSSOM.replace("subject_id", "Checked\t\tin May\nsubject_id"),
    ],
)
def test_sssom_honours_not_and_no_term_found(read, text):
    alignment = read(text, "pairs.tsv")
    assert triples(alignment) == [
        ("http://a.example/1", "http://b.example/1", "="),
        ("http://a.example/2", "http://b.example/2", "!="),
        ("http://a.example/3", None, "!="),
        ("http://a.example/4", "http://b.example/4", "<"),
        ("http://a.example/5", "http://b.example/5", "?"),
        ("http://a.example/6", "http://b.example/6", "?"),
    ]


def test_sssom_is_written_back_with_its_licence_prefixes_and_predicates(read):
    text = alignment_bytes(read(SSSOM, "pairs.tsv"), ".sssom.tsv").decode()
    assert "#license: https://creativecommons.org/publicdomain/zero/1.0/" in text
    assert "A:1\towl:equivalentClass\t\tNO:1\tsemapv:ManualMappingCuration" in text
    assert "A:5\tskos:closeMatch" in text
    assert "mapping_tool" not in text


def test_a_stated_difference_stays_a_refusal_when_written_back(read):
    different = read(SSSOM.replace("owl:equivalentClass", "owl:differentFrom"), "pairs.tsv")
    assert triples(read(alignment_bytes(different, ".sssom.tsv"), "again.tsv"))[0][2] == "!="


def test_sssom_metadata_may_lie_beside_the_table(read, tmp_path):
    header, table = SSSOM.split("subject_id")
    (tmp_path / "pairs.sssom.yml").write_text(header.replace("# ", ""))
    assert triples(read("subject_id" + table, "pairs.sssom.tsv"))[0][0] == "http://a.example/1"


def test_alignment_xml_is_read_however_it_is_spelled(read):
    alignment = read(gzip.compress(XML.encode("latin-1")), "reference.rdf.gz")
    assert alignment.frame[:, :4].rows() == [
        ("http://a.example/é", "http://b.example/1", "<", 0.5),
        ("http://a.example/2", "http://b.example/2", "=", 1.0),
    ]
    assert (alignment.source, alignment.target) == ("http://a.example/", "b")


API = "fr.inrialpes.exmo.align.impl.rel."


@pytest.mark.parametrize(
    ("typed", "relation", "written"),
    [
        (f"{API}EquivRelation", "=", "="),
        (f"{API}SubsumedRelation", "<", "&lt;"),
        (f"{API}SubsumeRelation", ">", "&gt;"),
        (f"{API}IncompatRelation", "!=", "%"),
        ("!=", "!=", "%"),
        ("InstanceOf", "?", "InstanceOf"),
        ("~&gt;", "?", "~&gt;"),
        ("http://c.example/match", "?", "http://c.example/match"),
    ],
)
@pytest.mark.parametrize("through", [".rdf", ".sssom.tsv", ".csv", ".ttl"])
def test_a_relation_of_alignment_xml_is_understood_or_kept(read, typed, relation, written, through):
    alignment = read(XML.replace(" &lt; ", typed).encode("latin-1"), "a.rdf")
    again = read(alignment_bytes(alignment, through), f"b{through}")
    assert again.frame["relation"][0] == relation
    assert alignment_bytes(again, ".rdf").decode().split("<relation>")[1].startswith(f"{written}</")


def test_a_predicate_that_only_resembles_a_known_one_is_no_equivalence(read):
    assert triples(read(SSSOM.replace("owl:equivalentClass", "A:sameAs"), "a.tsv"))[0][2] == "?"


def test_an_external_entity_is_not_read(read, tmp_path):
    (tmp_path / "other.txt").write_text("http://other.example/")
    text = XML.replace("]>", f'<!ENTITY b SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>')
    with pytest.raises(GraphkinError, match="faulty"):
        read(text.replace("<onto2>b", "<onto2>&b;").encode("latin-1"), "pairs.rdf")


def test_bare_triples_are_mappings(read):
    text = "<http://a.example/1> <http://www.w3.org/2002/07/owl#sameAs> <http://b.example/1> ."
    assert triples(read(text, "links.nt")) == [("http://a.example/1", "http://b.example/1", "=")]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "source,target,relation\n1,2,=\n\n3,4,akin\n", 'line 4 has the relation "akin"'),
        ("a.csv", "source,target,confidence\n1,2,93\n", 'line 2 has the confidence "93"'),
        ("a.csv", "source,target\n1,2\n3,\n", "line 3 has no target"),
        ("a.csv", "source,target,predicate_modifier\n1,2,Not\n", "negated"),
        ("a.csv", "term\nSaw\n", "needs two columns"),
        ("a.csv", "id,name,price\n1,Pot,2\n", 'Call them "source" and "target"'),
        ("a.tsv", SSSOM.replace("mapping_justification", "confidence"), "line 6 has the confidence"),
        ("a.tsv", SSSOM.replace("A: http", "A: [http"), "not valid YAML"),
        ("a.tsv", SSSOM.replace("NO:5", "X:5"), "line 10 .* lacks the prefix X"),
        ("a.tsv", SSSOM.replace("skos:close", "sko:close"), "line 10 .* lacks the prefix sko"),
        ("a.tsv", SSSOM.replace("Not\t", "Maybe\t"), 'line 7 has the predicate_modifier "Maybe"'),
        ("a.tsv", SSSOM.replace("A:4", ""), "line 9 has no subject_id"),
        ("a.rdf", XML[:-30], "cut off"),
        ("a.rdf", "<?xml version='1.0'?><Ontology/>", "no Alignment element"),
        ("a.ttl", "<http://a.example/1> a <http://a.example/2> .", "no triple states a mapping"),
        ("a.ttl", "<http://a.example/1> a", "not valid Turtle"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_named_with_its_file_and_place(read, name, text, cause):
    with pytest.raises(GraphkinError, match=f"{name}: .*{cause}"):
        read(text, name)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.sampled_from([SSSOM, XML, "source,target,relation,confidence,rank\n1,2,=,1,1\n3,4,<,0.5,2\n"]),
    st.lists(
        st.tuples(st.integers(0, 700), st.integers(0, 12), st.text(',\t\n"#:<& a1', max_size=2)), max_size=3
    ),
)
def test_a_damaged_file_gives_an_alignment_or_a_clear_error(tmp_path_factory, text, edits):
    for at, length, new in edits:
        text = text[: at % len(text)] + new + text[at % len(text) + length :]
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes(text.encode())
    try:
        assert alignment_bytes(read_alignment(path), ".sssom.tsv")
    except GraphkinError as error:
        assert str(error).startswith(str(path))
