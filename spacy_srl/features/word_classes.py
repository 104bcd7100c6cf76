"""Word lists for features. All are model-labelled."""

from __future__ import annotations

from ..syntax.forest import sorted_hashes

_TIME = """
    today tonight tomorrow yesterday now time times moment moments minute minutes second seconds
    hour hours day days week weeks weekend weekends month months year years decade decades century
    centuries morning mornings afternoon evening night nights noon midnight season spring summer
    autumn winter period era future past date a.m. p.m. pm monday tuesday wednesday thursday friday
    saturday sunday january february march april june july august september october november
    december"""

TEMPORAL_CUES = sorted_hashes(
    _TIME
    + """ after again ago already always annually before currently daily during earlier early
    eventually ever finally formerly frequently immediately initially lately late later long
    meanwhile monthly never occasionally often once previously rarely recently shortly since
    sometimes soon still then twice until till usually weekly when whenever while yet"""
)
# Mitsumori et al.'s six classes of head words.
SEMANTIC_CLASSES = {
    "person": sorted_hashes(
        """i me he him she her we us you they them who whom someone somebody anyone anybody everyone
        everybody nobody people person man men woman women child children kid kids boy girl guy guys
        friend friends family mother father mom dad wife husband son daughter brother sister parents
        president chairman director manager officer official officials leader leaders member members
        minister spokesman executive executives analyst analysts investor investors trader traders
        owner owners customer customers client clients worker workers employee employees staff
        doctor vet lawyer judge teacher student students soldiers troops citizens residents"""
    ),
    "organization": sorted_hashes(
        """company companies corp. inc. co. ltd. group groups firm firms business businesses bank
        banks government governments administration agency agencies department ministry committee
        commission council congress senate court board party army police military team union
        organization association institute university college school industry unit division"""
    ),
    "time": sorted_hashes(_TIME),
    "location": sorted_hashes(
        """here there home house room office building place places area areas region city cities
        town village country countries state states world street road store shop restaurant hotel
        hospital airport border coast island north south east west america u.s. europe asia africa
        china japan india iraq iran israel pakistan afghanistan canada mexico britain france
        germany russia california texas york washington london chicago houston francisco"""
    ),
    "number": sorted_hashes(
        """% percent one two three four five six seven eight nine ten twenty hundred hundreds
        thousand thousands million millions billion billions dozen dozens half third quarter
        number numbers amount couple total point points rate rates"""
    ),
    "money": sorted_hashes(
        """$ money cash dollar dollars cent cents euro euros yen pound pounds bucks price prices
        cost costs fee fees payment payments salary wage wages income revenue profit profits
        earnings loss losses debt loan loans tax taxes fund funds budget"""
    ),
}
# The seven types of Pradhan et al., by spaCy's names for them.
ENTITY_TYPES = (
    ("PERSON",),
    ("ORG",),
    ("GPE", "LOC", "FAC"),
    ("PERCENT",),
    ("MONEY",),
    ("TIME",),
    ("DATE",),
)
