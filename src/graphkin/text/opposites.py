"""English words that exclude each other, though their letters or an encoder make them look alike."""

import polars as pl

# A stroke joins two ways to write one of the alternatives.
_SETS = """
major minor; primary secondary tertiary; superior inferior; medial lateral; dorsal ventral; proximal distal;
internal external; interior exterior; afferent efferent; ascending descending; superficial deep;
acute chronic; benign malignant; congenital acquired; systolic diastolic; dominant recessive;
high low; higher lower; large medium small; greater lesser; long short; early late; old new;
hot cold; wet dry; top bottom; before after; above below; horizontal vertical; latitude longitude;
width height; northern southern eastern western; northeast northwest southeast southwest;
northeastern northwestern southeastern southwestern; mild moderate severe; junior/jr/jnr senior/sr/snr;
man woman; boy girl; father mother; son daughter; husband wife; brother sister;
maternal paternal; parent child; buyer seller; sender receiver; arrival departure;
public private; wholesale/wholesaler retail/retailer; urban rural; gross net; debit credit; open closed;
fresh frozen dried; red white black green blue yellow; spring summer autumn/fall winter;
previous current next; home away; port starboard; forward backward/aft; flat sharp;
more less; pre post; hundred thousand million billion; hour/hr day week/wk month year/yr;
daily weekly monthly yearly/annual; monday tuesday wednesday thursday friday saturday sunday;
january february march april may june july august september october november december
"""
# Endings that make different members of one family, such as the salts, from one root.
_ENDINGS = """
less ful; ate ite ide ine ane ene yne ous ic; ose ase; ee er/or; blast clast cyte;
itis osis oma ectomy otomy ostomy oscopy oplasty
"""
_PREFIXES = "counter|hyper|hypo|micro|macro|inter|intra|extra|supra|infra|under|over|down|anti|endo|ecto|exo"
_PREFIXES += "|pico|nano|milli|centi|deci|hecto|kilo|mega|giga|tera|mono|poly|semi|pseudo"
_PREFIXES += "|north|south|east|west|super|grand|step"
_PREFIXES += "|post|pre|sub|non|dis|mis|out|ant|tri|bi|ex|de|up|un|in|im|il|ir|ab|ad|an|a"


def less_prefix(words: pl.Series) -> pl.Series:
    """Each word without a prefix that makes it the opposite of another, or another of its family.

    >>> less_prefix(pl.Series(["hypertonic", "unsalted", "oak"])).to_list()
    ['tonic', 'salted', 'oak']
    """
    return words.str.replace(f"^(?:{_PREFIXES})(...)", "$1")


def alternatives(words: pl.Series) -> tuple[pl.Series, pl.Series]:
    """For each word, its family of alternatives and which of them it is. Most words are a family of one.

    >>> families, members = alternatives(pl.Series(["trainer", "trainee", "major", "minor", "oak"]))
    >>> families.rle_id().to_list(), members.to_list()
    ([0, 0, 1, 1, 2], [1, 0, 0, 1, 0])
    """
    listed, endings = _places(_SETS), _places(_ENDINGS)
    word = pl.lit(words)
    root = word.str.replace(f"^(.{{3,}}?)(?:{'|'.join(endings)})$", "$1")
    ending = word.str.strip_prefix(root)

    def find(texts: pl.Expr, places: dict[str, tuple[str, int]], field: int) -> pl.Expr:
        return texts.replace_strict({text: place[field] for text, place in places.items()}, default=None)

    found = pl.select(
        family=pl.coalesce(find(word, listed, 0), root + find(ending, endings, 0), word),
        member=pl.coalesce(find(word, listed, 1), find(ending, endings, 1), 0),
    )
    return found["family"], found["member"]


def _places(sets: str) -> dict[str, tuple[str, int]]:
    """For each text in some sets, a mark of its set, and its place there."""
    return {
        text: (f"#{number}", place)
        for number, members in enumerate(sets.split(";"))
        for place, spellings in enumerate(members.split())
        for text in spellings.split("/")
    }
