"""Tables on a terminal."""

from graphkin.cli.console import format_table


def test_the_widest_column_is_shortened_to_fit():
    assert format_table([("a" * 40, "kept"), ("b", None)], width=18) == "aaaaaaaaaaa…  kept\nb"


def test_wide_characters_take_two_places():
    assert format_table([("北京", 1), ("Bern", 2)]) == "北京  1\nBern  2"
