"""Which column names the rows of a table, given the other input."""

from tests.matching import ids, paired, summary, table

CUSTOMERS = table("""
id | name
a  | Marta Lindqvist
b  | Priya Raman
c  | Tomas Okafor
d  | Hana Novak
""")
ORDERS = table("""
id | title          | buyer
1  | Garden hose    | Priya Raman
2  | Copper kettle  | Hana Novak
3  | Reading lamp   | Marta Lindqvist
4  | Woollen jumper | Felix Brandt
""")


def test_beside_customers_orders_are_named_by_their_buyers(match):
    found = match(CUSTOMERS, ORDERS)
    assert ids(found) == paired("a=3 b=1 d=2")
    assert "since it has those of the other input" in summary(found)


def test_beside_products_orders_keep_their_titles(match):
    found = match(table("id | name\nx | Copper kettle\ny | Garden hose\nz | Bread knife"), ORDERS)
    assert ids(found) == paired("x=2 y=1")
    assert "since it has those of the other input" not in summary(found)
