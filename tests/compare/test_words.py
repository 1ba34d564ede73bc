"""What the words of two names say, before any score is given."""

import polars as pl
import pytest

from graphkin.api.matching import prepare
from graphkin.blocking.search import propose
from graphkin.compare.measure import measure
from tests.matching import classes, turtle


@pytest.fixture
def signals(tmp_path):
    """The signals of each pair of names, measured in one task: as classes, or as the rows of two lists."""

    def signals(pairs, as_rows=False, model="none"):
        source, target = (
            pl.DataFrame({"name": names}) if as_rows else turtle(tmp_path, side, classes(*names))
            for side, names in zip("st", map(list, zip(*pairs, strict=True)), strict=True)
        )
        task = prepare(source, target, model=model)
        found = measure(task, propose(task))
        labels = (index.graph.labels for index in task.indexes)
        names = (each.gather(found[side]) for each, side in zip(labels, ("source", "target"), strict=True))
        rows = dict(zip(zip(*names, strict=True), found.to_dicts(), strict=True))
        return {pair: rows[pair] for pair in pairs}

    return signals


def lacking(found, holds):
    return [pair for pair, signals in found.items() if not holds(signals)]


@pytest.mark.parametrize("as_rows", [False, True])
def test_a_shortened_word_stands_for_the_whole(signals, as_rows):
    pairs = [
        ("ACME MFG", "Acme Manufacturing"),
        ("Dem. Rep. Congo", "Congo, Democratic Republic of the"),
        ("S. Sudan", "South Sudan"),
        ("St. Kitts", "Saint Kitts"),
        ("Intl Paper", "International Paper"),
        ("UKIP", "UK Independence Party"),
        ("ground nut oil", "groundnut oil"),
        ("Shift Supv", "Shift Supervisor"),
        ("gastro-oesophageal reflux", "gastroesophageal reflux"),
        ("L elbow", "left elbow"),
        ("Sr Buyer", "Senior Buyer"),
    ]
    assert not lacking(signals(pairs, as_rows), lambda s: s["words"] > 0.85 and s["conflict"] == 0)


def test_a_shortened_word_is_not_dropped(signals):
    assert not lacking(signals([("S. Sudan", "Sudan"), ("N. Korea", "Korea")]), lambda s: s["conflict"] > 0)


def test_a_word_that_begins_its_opposite_is_no_shortening(signals):
    pairs = [("tea with milk", "tea without milk"), ("wire mouse", "wireless mouse")]
    assert not lacking(signals(pairs), lambda s: s["conflict"] > 0.5)


def test_a_slip_in_a_short_name_is_closer_than_another_name(signals):
    slips = signals([("Chlie", "Chile"), ("Kenia", "Kenya"), ("siezures", "Seizure"), ("Frnce", "France")])
    others = signals([("Niger", "Nigeria"), ("Slovakia", "Slovenia"), ("Austria", "Australia")])
    assert min(s["edits"] for s in slips.values()) > max(s["edits"] for s in others.values())


@pytest.mark.parametrize("as_rows", [False, True])
def test_words_that_are_all_cut_short_bear_each_other_out(signals, as_rows):
    pairs = [
        ("J Am Chem Soc", "Journal of the American Chemical Society"),
        ("Cust Svc", "Customer Service"),
        ("Mktg", "Marketing"),
        ("Shaker Hts.", "Shaker Heights"),
        ("R&D", "Research and Development"),
        ("mg/L", "milligram per litre"),
        ("Bowl XL", "Bowl 40"),
    ]
    assert not lacking(signals(pairs, as_rows), lambda s: s["words"] > 0.85 and s["conflict"] == 0)


def test_a_lone_word_is_not_short_for_whatever_holds_its_letters(signals):
    assert not lacking(signals([("Sega", "Seguidilla"), ("Bus", "Business")]), lambda s: s["words"] == 0)


def test_two_words_of_the_dictionary_are_no_slip(signals):
    pairs = [("Niger", "Nigeria"), ("Iceland", "Ireland"), ("Gambia", "Zambia"), ("Methanol", "Ethanol")]
    assert not lacking(signals(pairs), lambda s: max(s["words"], s["edits"]) < 0.1 and s["contrast"] > 0.9)


def test_a_slip_for_a_word_of_the_dictionary_is_that_word(signals):
    pairs = [("Irno", "Iron"), ("nausia", "Nausea"), ("ortugal", "Portugal")]
    assert not lacking(signals(pairs), lambda s: s["words"] > 0.9 and s["contrast"] == 0)


def test_forms_of_one_word_stay_close_though_the_dictionary_has_both(signals):
    pairs = [("carpus", "carpal"), ("chair", "chairman"), ("Albania", "Albanian"), ("disc", "disk")]
    assert not lacking(signals(pairs), lambda s: s["words"] > 0.65 and s["contrast"] == 0)


def test_two_names_that_both_inputs_use_are_no_slip(signals):
    pair = "Anna Berskov", "Anna Bertkov"
    given = ["Boris", "Carla", "Dmitri", "Elif"]
    others = [(f"{name} {last}",) * 2 for name, last in zip(given, ["Berskov", "Bertkov"] * 2, strict=True)]
    alone, crowded = (signals([pair, *more], as_rows=True)[pair] for more in ([], others))
    assert alone["edits"] > 0.7 and alone["contrast"] == alone["established"] == 0
    assert crowded["edits"] < 0.2 and min(crowded["contrast"], crowded["established"]) > 0.8


def test_a_spelling_that_one_input_keeps_to_is_still_the_other(signals):
    pairs = [(f"Berskov {part}", f"Bertkov {part}") for part in ("valve", "pump", "filter")]
    assert not lacking(signals(pairs), lambda s: s["words"] > 0.9 and s["established"] == 0)


def test_a_slip_beside_its_word_in_one_list_tells_nothing_apart(signals):
    pairs = [("San Fransisco", "San Francisco"), ("san francisco", "San Diego")]
    assert signals(pairs, as_rows=True)[pairs[0]]["contrast"] == 0


def test_a_nickname_stands_for_the_given_name_in_lists_of_people(signals):
    pairs = [("Bill Hartigan", "William Hartigan"), ("Peggy Okonjo", "Margaret Okonjo")]
    pairs += [("Alice Thorn", "Alice Thorn"), ("Simon Reyes", "Simon Reyes")]
    assert not lacking(signals(pairs, as_rows=True), lambda s: s["words"] > 0.9)


def test_another_epithet_is_another_species_and_a_slip_or_gender_is_not(signals):
    other = [("Sorex minutus", "Sorex minutissimus Zimmermann, 1780"), ("Salix alba", "Salix albida Schl.")]
    same = [("Sibon nebulatus", "Sibon nebulata"), ("Falco peregrinnus", "Falco peregrinus Tunstall, 1771")]
    assert not lacking(signals(other, as_rows=True), lambda s: s["conflict"] == 1)
    assert not lacking(signals(same, as_rows=True), lambda s: s["conflict"] == 0)


def test_something_of_a_class_is_not_that_class_but_may_be_that_place(signals):
    classes = signals([("carrier of cystic fibrosis", "cystic fibrosis")])
    places = signals([("Principality of Monaco", "Monaco")], as_rows=True)
    assert not lacking(classes, lambda s: s["conflict"] > 0)
    assert not lacking(places, lambda s: s["conflict"] == 0)


def test_asides_count_where_both_names_have_their_own(signals):
    both, one = signals([("Jaguar (car)", "Jaguar (animal)"), ("Mercury", "Mercury (planet)")]).values()
    assert both["core"] < 0.5 < 0.99 < one["core"]


def test_a_side_conflicts_with_its_opposite_and_not_with_its_own_adjective(signals):
    other, same = signals([("Northgate Mill", "Southgate Mill"), ("North Quay", "Northern Quay")]).values()
    assert (other["conflict"], same["conflict"]) == (1, 0)


def test_what_is_added_in_passing_leaves_the_core_of_a_name(signals):
    pairs = [
        ("Pica pica", "Pica pica (Linnaeus, 1758)"),
        ("Bellis perennis", "Bellis perennis L."),
        ("Carex nigra", "Carex nigra J.F.Gmel"),
        ("Figs", "Figs, fresh or dried"),
        ("Robert Hale", "Robert E. Hale"),
        ("Lentils", "Lentils, whether or not split"),
        ("Sprain", "Sprain, not elsewhere classified"),
    ]
    assert not lacking(signals(pairs), lambda s: s["core"] > 0.99 and s["contained"] > 0.99)


def test_the_order_of_words_matters_for_a_head_and_a_ratio(signals):
    pairs = [
        ("house boat", "boat house"),
        ("school bus", "bus school"),
        ("table wine", "wine table"),
        ("fish oil", "oil fish"),
        ("miles per gallon", "gallons per mile"),
        ("history of science", "science of history"),
        ("kg/m", "m/kg"),
        ("waist:hip ratio", "hip to waist ratio"),
        ("susceptibility to malaria", "malaria"),
    ]
    assert not lacking(signals(pairs), lambda s: s["conflict"] == 1 and s["exact"] == 0)


def test_other_orders_of_words_are_one_name(signals):
    pairs = [("cod dried", "dried cod"), ("wall of heart", "heart wall"), ("Wheat, durum", "durum wheat")]
    assert not lacking(signals(pairs), lambda s: s["conflict"] == 0 and s["exact"] == 1)


def test_nouns_that_one_input_always_turns_round_are_one_name(signals):
    pairs = [(f"repair {part}", f"{part} repair") for part in ("roof", "fence", "gutter")]
    assert not lacking(signals(pairs), lambda s: s["conflict"] == 0 and s["exact"] == 1)


def test_of_two_equal_names_the_one_in_the_same_order_is_closer(signals):
    same, turned = signals([("page number", "page numbers"), ("seat number", "number of seats")]).values()
    assert same["exact"] == turned["exact"] == 1
    assert same["letters"] > turned["letters"]


def test_what_one_name_denies_the_other_may_not_affirm(signals):
    pairs = [
        ("Pilots, except helicopter", "Helicopter pilots"),
        ("flat with garden, without lift", "flat with lift, without garden"),
        ("lump (not cancer)", "cancer lump"),
        ("no fever", "fever"),
        ("gluten-free bread", "gluten bread"),
        ("coffee, neither roasted nor ground", "coffee, roasted"),
    ]
    assert not lacking(signals(pairs, as_rows=True), lambda s: s["conflict"] > 0.9 and s["exact"] == 0)


def test_two_ways_to_deny_or_to_leave_open_do_not_conflict(signals):
    pairs = [
        ("nuts, except peanuts", "nuts other than peanuts"),
        ("jam, no sugar", "jam without sugar"),
        ("rice, whether or not milled", "rice, milled"),
        ("sugar-free gum", "gum without sugar"),
        ("predisposition to gout", "gout susceptibility"),
        ("Sonata No. 3", "Sonata 3"),
        ("Cereals n.e.c.", "Other cereals"),
    ]
    assert not lacking(signals(pairs, as_rows=True), lambda s: s["conflict"] == 0)


def test_an_acronym_within_a_name_stands_for_its_words(signals):
    pairs = [
        ("COPD clinic", "chronic obstructive pulmonary disease clinic"),
        ("NY Transit Museum", "New York Transit Museum Inc"),
    ]
    assert not lacking(signals(pairs), lambda s: s["contained"] > 0.9)


def test_plurals_numerals_and_units_are_one_name_however_they_are_written(signals):
    pairs = [
        ("Potatoes", "potato"),
        ("Viruses", "virus"),
        ("wisdom teeth", "wisdom tooth"),
        ("horseshoes", "horseshoe"),
        ("silent movies", "silent movie"),
        ("night buses", "night bus"),
        ("toothaches", "toothache"),
        ("soil analyses", "soil analysis"),
        ("X-ray tube", "tube, xray"),
        ("Perl v5.8", "Perl 5.8"),
        ("salt 'n' pepper", "salt and pepper"),
        ("tea w/ lemon", "tea with lemon"),
        ("Part No.", "part number"),
        ("joules/kelvin", "joule per kelvin"),
        ("Bowl XLVII", "Bowl 47"),
        ("Nineteenth century", "19th century"),
        ("Ward Twenty-One", "Ward 21"),
        ("XIIe siècle", "12e siècle"),
        ("glycogenosis type IIb", "glycogenosis type 2B"),
        ("Vitad 1,000 IU .5%", "Vitad 1000IU 0.5 per cent"),
        ("reciprocal metre", "per meter"),
        ("leprosy, susceptibility to", "susceptibility to leprosy"),
        ("Motacilla alba subsp. yarrellii", "Motacilla alba yarrellii"),
        ("grey mould", "gray mold"),
        ("%", "%"),
        ("litre/hour", "liter per hour"),
    ]
    assert not lacking(signals(pairs), lambda s: s["exact"] == 1)


def test_spellings_of_one_sound_are_counterparts(signals):
    pairs = [("Ethylamphetamine", "Etilamfetamine"), ("Müller", "Mueller"), ("cacti", "cactus")]
    assert not lacking(signals(pairs), lambda s: s["words"] > 0.9)


def test_alternatives_exclude_each_other(signals):
    pairs = [("Parus major", "Parus minor"), ("import duty", "export duty"), ("red wine", "white wine")]
    assert not lacking(signals(pairs, as_rows=True), lambda s: s["conflict"] == 1)


def test_members_of_one_family_of_words_exclude_each_other(signals):
    pairs = [
        ("trainer badge", "trainee badge"),
        ("lactose test", "lactase test"),
        ("tracheotomy kit", "tracheostomy kit"),
        ("Jr Buyer", "Senior Buyer"),
        ("authorised entry", "unauthorized entry"),
        ("mild microcephaly", "mild macrocephaly"),
        ("chondrite sample", "achondrite sample"),
    ]
    assert not lacking(signals(pairs), lambda s: s["conflict"] == 1)
    assert not lacking(signals([("tax adviser", "tax advisor")]), lambda s: s["conflict"] == 0)


def test_bounds_and_signs_are_the_same_in_words(signals):
    pairs = [
        ("under 5 acres", "less than 5 acres"),
        ("65+ years", "65 years and over"),
        ("CD4+ cell", "CD4-positive cell"),
        ("no smoking", "non-smoking"),
    ]
    assert not lacking(signals(pairs), lambda s: s["conflict"] == 0 and s["words"] > 0.9)


def test_another_bound_size_or_standing_conflicts(signals):
    pairs = [
        ("less than 5 acres", "more than 5 acres"),
        ("5 year plan", "5 month plan"),
        ("size XL", "size XXL"),
        ("vice president", "president"),
        ("former smoker", "smoker"),
    ]
    assert not lacking(signals(pairs), lambda s: s["conflict"] == 1)


def test_a_slip_makes_no_opposite(signals):
    pairs = [("aphone case", "phone case"), ("unput jack", "input jack"), ("wireles hub", "wireless hub")]
    assert not lacking(signals(pairs), lambda s: s["conflict"] == 0 and s["words"] > 0.8)


def test_one_letter_makes_another_acronym(signals):
    pairs = [("HDL cholesterol", "LDL cholesterol"), ("DNA ligase", "RNA ligase")]
    assert not lacking(signals(pairs, model="auto"), lambda s: s["contrast"] == 1 and s["edits"] == 0)


def test_a_shortened_name_means_what_the_whole_does(signals):
    pairs = [("SSD", "solid-state drive"), ("Dept of Mech Eng", "Department of Mechanical Engineering")]
    assert not lacking(signals(pairs, model="auto"), lambda s: s["meaning"] > 0.85)


def test_a_preposition_is_missed_less_than_a_noun(signals):
    spare, needed = signals([("bolts for fences", "fence bolts"), ("nails gun roofs", "roof nails")]).values()
    assert spare["words"] > 0.9 > needed["words"]


def test_another_unit_conflicts_and_the_same_quantity_does_not(signals):
    other = [("Lumadrine 50MCG tablet", "Lumadrine 50 mg Tablet"), ("Black cable 2 mm", "Black cable 2m")]
    assert not lacking(signals(other, as_rows=True), lambda s: s["conflict"] == 1)
    assert not lacking(signals([("Sugar 0.5 kg", "Sugar 500g")], as_rows=True), lambda s: s["exact"] == 1)


def test_a_capital_s_is_a_letter_and_a_small_one_a_lost_apostrophe(signals):
    other, same = signals(
        [("protein S level", "protein C level"), ("Peyer s patch", "Peyer's patch")]
    ).values()
    assert (other["conflict"], same["exact"]) == (1, 1)


def test_a_name_that_contradicts_another_is_no_form_of_it(signals):
    found = signals([("risk of stroke", "stroke"), ("type 3 valve", "type 4 valve")])
    assert not lacking(found, lambda s: s["contained"] == s["edits"] == s["core"] == 0)
