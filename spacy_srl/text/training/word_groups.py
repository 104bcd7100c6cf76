"""Words that matter at a sentence's edge, and that the treebank seldom shows. Model-labelled."""

# Abbreviations that come before a name.
TITLES = """Mr Mrs Ms Messrs Mme Mlle Dr Drs Prof Sen Rep Gov Gen Lt Col Maj Sgt Cpl Pvt Capt Cmdr
Adm Brig Rev Fr Msgr Hon Pres Supt Insp Det Amb Atty St Ste Mt Ft Pt""".split()
# Abbreviations that come after a name.
NAME_ENDINGS = """Jr Sr Esq Inc Corp Co Cos Ltd Bros Mfg Assn Dept Univ Inst Intl Natl Ave Blvd Rd
Ph.D M.D S.A N.V L.P Calif Mass Fla Conn Pa Va Ill Mich Tex""".split()
# Abbreviations that come before a number.
LABELS = """No Nos Fig Figs Eq Eqs Sec Sect Art Ch Chap Vol Ref Refs Tab Para pp p approx ca est ext
tel Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec""".split()
# Abbreviations that never end a sentence.
CONNECTIVES = "e.g i.e vs v cf viz incl excl esp resp a.k.a".split()
# Abbreviations that come after a number.
UNITS = "a.m p.m A.M P.M lb lbs oz ft sq min mins hr hrs yrs pct mln pts".split()
PLACES = "U.S U.K U.N E.U U.S.A D.C L.A N.Y N.J U.A.E".split()
SPEECH_VERBS = """said says asked asks cried cries shouted shouts replied replies answered exclaimed
whispered muttered murmured yelled screamed called demanded inquired enquired added snapped begged
pleaded gasped growled roared sighed wondered thought repeated insisted protested retorted urged
continued suggested warned declared remarked observed stammered sobbed hissed barked groaned moaned
shrieked bellowed laughed ordered explained interrupted echoed queried wailed wrote""".split()

GROUPS = {
    "title": TITLES,
    "ending": NAME_ENDINGS,
    "label": LABELS,
    "connective": CONNECTIVES,
    "unit": UNITS,
    "place": PLACES,
    "speech": SPEECH_VERBS,
}
