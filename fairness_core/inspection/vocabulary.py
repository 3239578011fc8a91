"""What column names and values usually mean in loan files."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from fairness_core.base import limits
from fairness_core.files.cells import label_key, name_words


class ProtectedClass(NamedTuple):
    name: str
    column_words: str
    values: frozenset[str] = frozenset()  # two of these in a column give it away
    initials: str = ""  # a pattern for a column of letters, run together in alphabetical order


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


YEARS_OF_AGE = r"(applicant|borrower)?age|âge|alter|edad|idade|età|leeftijd|wiek|年龄|年齢"
BIRTH = r"birth\w*|born|dob|yob"

# In the order in which a protected attribute is guessed.
PROTECTED_CLASSES = (
    ProtectedClass(
        "race or color",
        r"(bo|co|applicant|borrower)?race|racial|raça|raza|afam|black|white|asian|nonwhite|minority"
        r"|(native|african) american|american indian|hawaiian|pacific islander",
        _words("white black asian caucasian african-american"),
        "a?bhi?m?n?o?p?u?w|abi?n?o?p?u?w",
    ),
    ProtectedClass(
        "sex",
        r"(applicant|borrower)?(sex|gender)|sexe|sexo|sesso|g[eéê]nero|genre|geschlecht|性别|性別"
        r"|female|male|woman",
        _words(
            "male female man woman men women husband wife mr mrs ms miss homme femme hombre mujer "
            "masculino femenino feminino männlich weiblich 男 女"
        ),
        "fj?mn?o?u?x?",
    ),
    ProtectedClass(
        "national origin",
        r"ethn\w*|etnia|hisp\w*|latin[oax]|foreign born|native country"
        r"|national origin",
        _words(
            "united-states mexico hispanic non-hispanic china india philippines vietnam cuba haiti "
            "nigeria korea guatemala el-salvador mexican cuban chinese filipino vietnamese"
        ),
    ),
    ProtectedClass("citizenship", r"nationality|citizen\w*|immigra\w*|foreign|gastarb"),
    ProtectedClass("age", f"{YEARS_OF_AGE}|{BIRTH}"),
    ProtectedClass(
        "marital status",
        r"marital|married|marriage|single$|(estado|[eé]tat) civil|familienstand",
        _words(
            "married single divorced widowed separated casado soltero solteiro divorciado marié "
            "célibataire divorcé verheiratet ledig geschieden 已婚 未婚"
        ),
        "dmp?su?w?",
    ),
    ProtectedClass("sex or marital status", r"famges|personal status"),
    ProtectedClass(
        "religion",
        r"religio\w+",
        _words("christian catholic protestant muslim islam jewish hindu buddhist sikh atheist"),
    ),
    ProtectedClass("disability", r"disab\w+|handicap\w*"),
    ProtectedClass("familial status", r"familial|pregnan\w+"),
    ProtectedClass(
        "receipt of public assistance", r"public assistance|welfare|snap|tanf|ssi|food stamps?"
    ),
)
RACE, _, ORIGIN, CITIZENSHIP = PROTECTED_CLASSES[:4]
PUBLIC_ASSISTANCE = PROTECTED_CLASSES[-1]

# By a word in a column's name or in a recorded race, the position of its group in `CENSUS_GROUPS`.
CENSUS_GROUP_OF = {
    word: at
    for at, words in enumerate(
        [
            "white caucasian",
            "black african afam",
            "hispanic latino latina hisp",
            "asian api pacific hawaiian nhpi",
            "native aian indian",
            "multiracial multiple multi mult two 2prace",
        ]
    )
    for word in words.split()
}

# "Loan age" and "age of housing" are not a person's.
_PERSON = r"(the )?(co ?)?(applicant|borrower|client|customer|person|head|owner)"
_MOST_GROUP_NAMES = 300
_PAINTS = _words("silver gray grey blue green red gold beige orange")
_THINGS = r"loan age|account age|credit age|property age|car age|history|housing|tract"
_THINGS += rf"|age of(?! {_PERSON})"
SURNAME = r"surname|(last|family) ?name|lname|name last"
ZIP_CODE = r"zip ?(code|cd|5)?|zcta ?5?|post(al)? ?code"
PROBABILITY = r"p|pr|prob\w*|bif?sg|surgeo"
NAME_OR_PLACE_ONLY = r"(sur)?name|geo\w*"  # as in the CFPB's name_pr_white and geo_pr_white
ESTIMATE = r"bif?sg|surgeo|^(p|pr|prob\w*) (api|aian|nhpi|multi\w*|native\w*)$"
IDENTIFIER = rf"ids?|uuid|guid|rownames|^(row )?index$|unnamed|ssn|{SURNAME}"
IDENTIFIER += r"|(first|full) name|^name$"
IDENTIFIER += (
    r"|(loan|record|account|application|case|row|sequence|phone|listing) (number|no|num|nr)"
)
ADDRESS = r"url|e ?mail"
_PLACE = r"zip|zipcode|zcta|postal|postcode|tract|county|fips|msa|cbsa|state|city"
GEOGRAPHIC = rf"{_PLACE}|latitude|longitude"
# The last word says what a column holds: "county code" is a code, and "county income" is not.
_CODED = rf"{_PLACE}|msamd|msa md|geoid|code|ids?|key|lei|naics|sic|branch|lender|dealer|officer"
CODE = rf"({_CODED})( (number|no|num|nr|\d+))*$|^(id|code|fips)"
DATE = r"(?<!to )date|datetime|timestamp|dt|datum|fecha|\w+ed (on|at)$"
AMOUNT = r"income|salary|amount|amt|amnt|balance|price|msrp|cost|value|limit|debt|loan$"
CO_APPLICANT = r"co(applicant|borrower|race)?|spouse"
GROUP = r"group|protected|sensitive"
MARKED_PROTECTED = rf"^group$|protected|sensitive|{ESTIMATE}"
PRICE = r"(interest|int|note) rate|rate spread|apr|^rate$"
RATE = rf"{PRICE}|rate|spread|margin"
MORE_IS_SAFER = r"income|salary|assets|savings|fico|credit score|years employed"
MORE_IS_RISKIER = r"dti|c?ltv|to income|to value|utili[sz]ation|delinq\w*|derog\w*|inquiries"
DENIAL_REASON = (
    r"(denial|deny|decline|rejection|adverse action) (reasons?|codes?)(?! text)|^reasons?( \d)?$"
)
LOAN_ID = r"(loan|application|account|case|record) ?(id|number|no|num|nr)$|^(id|uli)$"
PERIOD = r"year|quarter|month|period|vintage"

DEFAULT_RISK = r"^pd$|default prob\w*|prob\w* (of )?default"
SCORE = (
    rf"^((model|risk|lender|internal|predicted|y) )?(score|prob|probability|proba)$|{DEFAULT_RISK}"
)
RIVAL_SCORE = rf"{SCORE}|challenger|champion|^(new|old) (score|pd)$|^(score|pd) (new|old|v \d)$"
CREDIT_SCORE = r"(credit|bureau|cibil|vantage) ?score(?! (type|model|version))|fico"
# Numbers that are higher for riskier applicants, in any lender's file.
RISK_SIGN = rf"{DEFAULT_RISK}|dti|debt to income|debtinc|derog\w*"

# What else, besides an age, runs in whole numbers from about 20 to about 70.
OTHER_MEASURE = rf"{AMOUNT}|{RISK_SIGN}|{_THINGS}|{RATE}|c?ltv|ratio|pct|percent\w*|util\w*|score"
OTHER_MEASURE += r"|term|duration|tenure|hours?|days?|weeks?|months?|count|num|number|payment"
OTHER_MEASURE += r"|(back|front) ?end|mob"

OUTCOME = r"loan status|outcome|target|label|credit risk|risk flag|kredit|^(y|class|status)$"
STATUS = rf"{OUTCOME}|status|result|performance|decision|action"
EARLIER = r"prior|previous|prev|past(?! due)|pre|history|on file|ever|num|number"  # not this loan's

# Events, as a column's name or its values state them.
_APPROVAL = r"approv(e|ed|al)|accept(ed)?|granted|originated"
_DENIAL = r"deny|denied|denial|reject(ed)?|declined?|refused|(dis|un)approved"
_REPAYMENT = r"repaid|repay|(fully)?paid(off)?|pif|good|creditworthy"
_DEFAULT = r"default(s|ed|er)?|d[eé]faut|(charged?|chg|writ(e|ten)) ?off|bad|unpaid"
ARREARS = r"late|past due|overdue|arrears|delinq\w*|dlq\w*"
_GOOD = rf"{_APPROVAL}|{_REPAYMENT}|completed|performing|on time"
_BAD = rf"{_DENIAL}|{_DEFAULT}|{ARREARS}|collections?|foreclos\w+|repossess\w+|bankrupt\w*|fraud"
_BAD += r"|fail(ed|ure)?|missed"
_NEGATION = r"(?:not|non|never|without|zero|no(?! of))(?: \w+){0,2}? ?"
DECISION = rf"decision|{_APPROVAL}|{_DENIAL}"
FINAL_EVENT = rf"(?:{_NEGATION})?(?:{_REPAYMENT}|{_DEFAULT})"

YES = _words("1 yes y true t oui ja si sí +")
NO = _words("0 no n false f non nein -1 -")
_RUNNING = r"current|issued|active|open|pending|ongoing|running|outstanding|in grace period"
_RUNNING += r"|under review|.*in ?(progress|repayment)"
_WITHDRAWN = r".*(withdr[ae]w\w*|incomplete|cancell?ed|expired|abandoned).*"
_CENSUS_INCOMES = {">50k": True, "<=50k": False}


@lru_cache(2 * limits.COLUMNS)  # each name is tried against many patterns
def _spaced(text: str) -> str:
    return " ".join(name_words(re.sub(r"(?<=\d)(?=[^\W\d])", " ", text)))


def named(pattern: str, column: str) -> bool:
    """Return whether whole words of a column's name match `pattern`."""
    return re.search(rf"\b(?:{pattern})\b", _spaced(column)) is not None


def is_undecided(label: str) -> bool:
    """Return whether a value marks a withdrawn application or a loan that is still running."""
    return re.fullmatch(f"{_RUNNING}|{_WITHDRAWN}", label_key(label)) is not None


def is_good_news(text: str) -> bool | None:
    """Return whether the event that a name or a value states is good.

    Return None if it states none, or both.

    >>> [is_good_news(text) for text in ("NoDefault", "not.fully.paid", "good_bad", "TARGET")]
    [True, False, None, None]
    """
    letters = label_key(text).replace(" ", "")
    if letters in _CENSUS_INCOMES:
        return _CENSUS_INCOMES[letters]
    spaced = _spaced(text).partition(" but ")[0]  # "approved but not accepted" is an approval
    if re.search(r" (no?|not|false|0)$", spaced):  # "default_no" may be an answer or a number
        return None
    if named(r"partial\w*|partly|by (the )?(guarant|insur)\w+", spaced):
        return None
    event = rf"\b(?P<no>{_NEGATION})?(?:(?P<good>{_GOOD})|{_BAD})(?P<free> free)?\b"
    matches = [*re.finditer(event, spaced)] or [*re.finditer(f"^{event}$", letters)]
    news = {bool(match["good"]) != bool(match["no"] or match["free"]) for match in matches}
    return news.pop() if len(news) == 1 else None


def protected_class(column: str, values: Collection[str] = ()) -> ProtectedClass | None:
    """Return the protected class that a column's name or its values point to."""
    if named(_THINGS, column):
        return None
    by_name = (kind for kind in PROTECTED_CLASSES if named(kind.column_words, column))
    keys = set(map(label_key, values)) if len(values) <= _MOST_GROUP_NAMES else set()
    if len(keys & _PAINTS) >= 2:  # black and white are then the colors of a car
        keys = set()
    if keys & {"public assistance", "welfare"}:  # one source of income among others
        return next(by_name, PUBLIC_ASSISTANCE)
    letters = "".join(sorted(keys)) if all(len(key) == 1 for key in keys) else ""
    by_values = (
        kind
        for kind in PROTECTED_CLASSES
        if len(kind.values & keys) >= 2 or (letters and re.fullmatch(kind.initials, letters))
    )
    return next(by_name, None) or next(by_values, None)


def census_group(text: str) -> int | None:
    """Return the position in `CENSUS_GROUPS` of the group that a text names, or None.

    >>> [census_group(one) for one in ("Non-Hispanic Black", "p_api", "Native Hawaiian", "Other")]
    [1, 3, 3, None]
    """
    words = re.sub(
        r"(non|not) (hispanic( or latino)?|white)", "", " ".join(name_words(text))
    ).split()
    found = {CENSUS_GROUP_OF[word] for word in words if word in CENSUS_GROUP_OF}
    return 2 if 2 in found else min(found, default=None)  # Hispanic, of any race


def census_groups(labels: Collection[str]) -> list[int | None]:
    """Return the group that each of a column's labels speaks of, in words or by an initial.

    Initials count only beside a W, since groups called A and B are not races.

    >>> census_groups(["W", "b", "Asian", "O"]), census_groups(["A", "B"])
    ([0, 1, 3, None], [None, None])
    """
    initials = {"w": 0, "b": 1, "h": 2, "a": 3} if "w" in map(label_key, labels) else {"h": 2}
    return [initials.get(label_key(label), census_group(label)) for label in labels]


TRUE_OUTCOME = "truly_repaid"  # before label bias; no lender would have it

CENSUS_GROUPS: tuple[str, ...] = (
    "White",
    "Black",
    "Hispanic",
    "Asian or Pacific Islander",
    "Native American",
    "Multiracial",
)
