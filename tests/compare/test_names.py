"""Which names make a match, where no better partner exists."""

import pytest

from tests.matching import classes, ids, labels, paired, term

FORGE = ["Anvil", "Bellows", "Crucible", "Tongs", "Quenching tub", "Swage block"]
SAME = [
    ("Type II restriction", "type 2 restriction"),
    ("β-carotene", "beta carotene"),
    ("Crème brûlée", "creme brulee"),
    ("colour wheel", "color wheel"),
    ("Steam engines", "steam engine"),
    ("bill of lading", "lading bill"),
    ("non-stick pan", "nonstick pan"),
    ("data base", "database"),
    ("H₂O tank", "H2O tank"),
    ("Wheat, durum", "durum wheat"),
    ("北京大学", "北京大学"),
    ("Москва", "Moskva"),
    ("トヨタ", "Toyota"),
    ("🎻", "🎻"),
]
DIFFERENT = {
    "numbers": [("Type 1 supernova", "Type 2 supernova"), ("Super Bowl XXX", "Super Bowl XXXI")],
    "sides": [("left rudder pedal", "right rudder pedal"), ("upper deck beam", "lower deck beam")],
    "negations": [
        ("ferrous metal", "non-ferrous metal"),
        ("saturated fat", "unsaturated fat"),
        ("loan with collateral", "loan without collateral"),
    ],
    "prefixes": [
        ("hypertonic solution", "hypotonic solution"),
        ("endothermic reaction", "exothermic reaction"),
        ("microeconomics", "macroeconomics"),
    ],
    "letters": [("α-pinene", "β-pinene"), ("vitamin A", "vitamin D"), ("Class A share", "Class share")],
    "signs": [
        ("C++", "C#"),
        ("(+)-limonene", "(-)-limonene"),
        ("-5 volt rail", "+5 volt rail"),
        ("income < 500", "income > 500"),
        ("F# minor scale", "F minor scale"),
    ],
    "directions": [
        ("conversion of light to heat", "conversion of heat to light"),
        ("upstream valve", "downstream valve"),
    ],
    "opposites": [("legal strike", "illegal strike"), ("wired network", "wireless network")],
    "lookalikes": [("Niger", "Nigeria"), ("Austria", "Australia"), ("Methanol", "Ethanol")],
    "species": [("Sorex minutus", "Sorex minutissimus Zimmermann, 1780")],
    "Han homophones and order": [("公式", "攻势"), ("牛奶", "奶牛")],
}


@pytest.fixture(params=["auto", "none"])
def matched(request, match):
    """What is found among these pairs of labels, beside some sure pairs."""

    def matched(pairs):
        sources, targets = zip(*pairs, strict=True)
        found = labels(match(classes(*FORGE, *sources), classes(*targets, *FORGE), model=request.param))
        sure = {(name, name) for name in FORGE}
        assert sure <= found
        return found - sure

    return matched


def test_spellings_of_one_name_match(matched):
    assert matched(SAME) == set(SAME)


@pytest.mark.parametrize("difference", DIFFERENT)
def test_names_one_telling_difference_apart_do_not_match(matched, difference):
    assert matched(DIFFERENT[difference]) == set()


def test_an_exact_synonym_matches_a_label(match):
    source = term("a", "Aubergine", 'oio:hasExactSynonym "brinjal"')
    assert ids(match(source, term("x", "Brinjal"), model="none")) == paired("a=x")


def test_a_label_wins_over_a_related_synonym(match):
    target = term("x", "Rocket") + term("y", "Endive", 'oio:hasRelatedSynonym "rocket"')
    assert ids(match(term("a", "Rocket"), target)) == paired("a=x")


@pytest.mark.parametrize("scope", ["Broad", "Narrow", "Related"])
def test_a_loose_synonym_alone_makes_no_match(match, scope):
    synonym = f'oio:has{scope}Synonym "salad leaf"'
    assert not ids(match(term("a", "Rocket", synonym), term("x", "Endive", synonym)))


@pytest.mark.parametrize("acronym", ["ATM", "atm", "A.T.M.", "AtM"])
def test_a_shared_acronym_alone_makes_no_match(match, acronym):
    synonym = f'oio:hasExactSynonym "{acronym}"'
    source, target = (
        term("a", "automated teller machine", synonym),
        term("x", "asynchronous transfer mode", synonym),
    )
    assert not ids(match(source, target))


def test_without_labels_the_ends_of_iris_are_names(match):
    source, target = ":SwageBlock a owl:Class .", ":swage_block a owl:Class . :swage-hammer a owl:Class ."
    assert ids(match(source, target)) == paired("SwageBlock=swage_block")


def test_equal_codes_in_iris_are_no_names(match):
    coded = ":C001 a owl:Class . :C002 a owl:Class ."
    assert not ids(match(coded, coded))


def test_a_name_of_function_words_alone_matches_itself(match):
    assert ids(match(classes("A", "The The"), classes("The The", "A"))) == paired("c0=c1 c1=c0")


def test_a_word_of_one_language_is_not_its_lookalike_in_another(match):
    source = ':1 rdfs:label "poison"@en, "Gift"@de . :2 rdfs:label "present"@en, "Geschenk"@de .'
    assert ids(match(source, ':3 rdfs:label "gift"@en, "Geschenk"@de .')) == paired("2=3")


def test_traditional_and_simplified_chinese_are_one_name(match):
    found = match(classes("頭髮", "電腦", "醫學"), classes("医学", "头发", "电话"), model="none")
    assert ids(found) == {("c0", "c1"), ("c2", "c0")}
