"""English inflection, run backwards: which lemmas could a word come from?"""

from __future__ import annotations

import re

# Model-labelled: a lemma, then its irregular forms.
_IRREGULAR_TABLE = """
be am is are was were been being 's 'm 're s m re ai; have has had 's 've 'd ve s d
do does did done; go goes went gone gon; get got gotten; let lem; give gave given gim
arise arose arisen; awake awoke awoken; bear bore borne born; beat beaten; become became
begin began begun; bend bent; bid bade bidden; bind bound; bite bit bitten; bleed bled
blow blew blown; break broke broken; breed bred; bring brought; build built; burn burnt
buy bought; catch caught; choose chose chosen; cling clung; come came; creep crept; deal dealt
dig dug; dive dove; draw drew drawn; dream dreamt; drink drank drunk; drive drove driven
dwell dwelt; eat ate eaten; fall fell fallen; feed fed; feel felt; fight fought; find found
flee fled; fling flung; fly flew flown; forbid forbade forbidden; forsake forsook forsaken
freeze froze frozen; grind ground; grow grew grown; hang hung; hear heard; hide hid hidden
hold held; keep kept; kneel knelt; know knew known; lay laid; lead led; lean leant; leap leapt
learn learnt; leave left; lend lent; lie lay lain; light lit; lose lost; make made; mean meant
meet met; mow mown; pay paid; plead pled; prove proven; ride rode ridden; ring rang rung
rise rose risen; run ran; say said; see saw seen; seek sought; sell sold; send sent; sew sewn
shake shook shaken; shave shaven; shear shorn; shine shone; shoot shot; show shown
shrink shrank shrunk; sing sang sung; sink sank sunk; sit sat; slay slew slain; sleep slept
slide slid; sling slung; smell smelt; smite smote smitten; sneak snuck; sow sown
speak spoke spoken; speed sped; spell spelt; spend spent; spill spilt; spin spun; spit spat
spoil spoilt; spring sprang sprung; stand stood; steal stole stolen; stick stuck; sting stung
stink stank stunk; strew strewn; stride strode; strike struck stricken; string strung
strive strove striven; swear swore sworn; sweep swept; swell swollen; swim swam swum
swing swung; take took taken; teach taught; tear tore torn; tell told; think thought
throw threw thrown; tread trod trodden; wake woke woken; want wan; wear wore worn
weave wove woven; weep wept; win won; wind wound; wring wrung; write wrote written
good better best; bad worse worst; life lives; analysis analyses; diagnosis diagnoses
"""
_PREFIXED = re.compile(r"(re|un|mis|out|over|under|with|fore|for|be|up|par|inter)(.{3,})")
# One syllable that ends in a single vowel and consonant doubles it: "hoped" is not from "hop".
_WOULD_DOUBLE = re.compile(r"[^aeiouy]*[aeiou][^aeiouwxy]")
_RESPELLINGS = [
    (re.compile(r"(?<=...[iy])s(?=(e|es|ed|ing|ations?)$)"), "z"),
    (re.compile(r"([aeiou][^aeiou]+)our(?=(s|ed|ing|able)?$)"), r"\1or"),
    (re.compile(r"(?<=..t)re(?=s?$)|(?<=..t)r(?=(ed|ing)$)"), "er"),
    (re.compile(r"(?<=..[cft]en)c(?=(e|es|ed|ing)$)"), "s"),
    (re.compile(r"in'$"), "ing"),
]


def _read_irregular() -> dict[str, list[str]]:
    lemmas: dict[str, list[str]] = {}
    for row in re.split(r"[;\n]", _IRREGULAR_TABLE.strip()):
        lemma, *forms = row.split()
        for form in forms:
            lemmas.setdefault(form, []).append(lemma)
    return lemmas


_IRREGULAR = _read_irregular()


def respell(word: str) -> str:
    """The spelling that PropBank prefers: American, and no hyphen after a prefix.

    >>> [respell(word) for word in ("re-organised", "honouring", "centred", "offences")]
    ['reorganized', 'honoring', 'centered', 'offenses']
    """
    word = word.replace("-", "")
    for pattern, replacement in _RESPELLINGS:
        word = pattern.sub(replacement, word)
    return word


def irregular_lemmas(word: str) -> list[str]:
    """The lemmas of which a lower-case word is an irregular form.

    >>> irregular_lemmas("undid"), irregular_lemmas("re-sent")
    (['undo'], ['re-send', 'resend'])
    """
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    prefix, _, rest = word.rpartition("-")
    if prefix:
        return [prefix + joint + lemma for lemma in _IRREGULAR.get(rest, ()) for joint in ("-", "")]
    match = _PREFIXED.fullmatch(word)
    return [match[1] + lemma for lemma in _IRREGULAR.get(match[2], ())] if match else []


def participle_stems(word: str) -> list[str]:
    """The verbs that give `word` by adding -ed or -ing.

    >>> participle_stems("stopped"), participle_stems("hoping")
    (['stopp', 'stoppe', 'stop'], ['hope'])
    """
    if word.endswith("ing"):
        return _stems(word[:-3]) + ([word[:-4] + "ie"] if word[1:] == "ying" else [])
    return _stems(word[:-2]) if word.endswith("ed") else []


def plural_stems(word: str) -> list[str]:
    """The nouns and verbs that give `word` by adding -s."""
    if len(word) < 3 or not word.endswith("s") or word.endswith("ss"):
        return []
    return [word[:-1], *(_stems(word[:-2]) if word.endswith("ies") else _sibilant_stems(word))]


def comparative_stems(word: str) -> list[str]:
    """The adjectives that give `word` by adding -er or -est."""
    if word.endswith("est"):
        return _stems(word[:-3])
    return _stems(word[:-2]) if word.endswith("er") else []


def _sibilant_stems(word: str) -> list[str]:
    return [word[:-2]] if word.endswith(("ses", "xes", "zes", "ches", "shes", "oes")) else []


def _stems(stem: str) -> list[str]:
    if len(stem) < 2:
        return []
    stems = [stem + "e"] if _WOULD_DOUBLE.fullmatch(stem) else [stem, stem + "e"]
    if stem[-1] == stem[-2] or stem.endswith("ick"):
        stems.append(stem[:-1])
    if stem[-1] == "i":
        stems.append(stem[:-1] + "y")
    return stems
