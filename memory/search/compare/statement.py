"""A sentence read as a subject, what is said of it, and whether that is denied."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest

import regex

from memory.languages import any_pattern
from memory.search.compare.atoms import LANGUAGES
from memory.search.compare.lexicon import DUTY, IMPLIED, QUALIFYING, Marker, TermKind, TermLexicon, lexicon
from memory.search.compare.scanning import Piece, lexicon_for, scan
from memory.search.compare.values import TEMPORAL
from memory.text.folding import Folded, fold_characters

_BYGONE = regex.compile(fold_characters(any_pattern(LANGUAGES, "bygone")))
_LINKS = (Marker.PLACE, Marker.LINK, Marker.AGENT, Marker.PURPOSE, Marker.OBJECT, Marker.ORIGIN)
_ARTICLES = (Marker.DEFINITE, Marker.INDEFINITE, Marker.MY, Marker.OUR)
_PRONOUNS = (Marker.ME, Marker.WE)
_DENIALS = (Marker.NEGATION, Marker.CEASED)


@dataclass(frozen=True, slots=True)
class Term:
    kind: TermKind
    key: str
    sort: str
    start: int
    end: int
    in_subject: bool
    phrase: int  # Terms with no grammar between them share this.
    link: str  # The preposition or particle that governs it.
    faint: bool  # Leaving it out changes nothing, though swapping it for another of its sort does.

    @property
    def is_article(self) -> bool:
        """Whether it is "a", which counts as the number one though no number is written."""
        return self.start == self.end

    @property
    def is_value(self) -> bool:
        """Whether it is a quantity, a time or one of a closed set, such as the colours."""
        return self.sort not in {"", "aspect", "attribute", "role", "person", "team"}


@dataclass(frozen=True, slots=True)
class Statement:
    text: str
    language: str
    spaced: bool
    terms: tuple[Term, ...]
    former: frozenset[str]  # Keys of what the sentence says was left behind.
    markers: frozenset[str]
    denied: bool
    equates: bool  # It says what the subject is, not what it is like.
    about_thing: bool  # Rather than about a person, of whom many things are true at once.

    @property
    def verbs(self) -> set[str]:
        return {term.key for term in self.terms if term.kind is TermKind.VERB}

    @property
    def subject(self) -> list[Term]:
        return [term for term in self.terms if term.in_subject and not term.faint]

    @property
    def changed(self) -> bool:
        return Marker.CHANGE in self.markers or bool(self.former)

    @property
    def bygone(self) -> bool:
        """Whether it tells only of how things once were."""
        now = self.changed or Marker.LATELY in self.markers
        return not now and bool(_BYGONE.search(fold_characters(self.text)))

    @property
    def speaker(self) -> str:
        if self.markers & {Marker.ME, Marker.MY}:
            return Marker.ME
        return Marker.WE if self.markers & {Marker.WE, Marker.OUR} else ""


def read(text: str, language: str = "") -> Statement:
    """Read a sentence. Give the `language` where it is too short to show its own."""
    folded = Folded.spelled_out(text)
    words = lexicon(language) if language else lexicon_for(folded)
    pieces = _with_possessor(_with_changes_as_nouns(scan(folded, words), text), text)
    pieces, former = _without_former(_without_cleft(_without_auxiliaries(pieces)), words)
    pivot = _pivot(pieces, words)
    terms = list(_terms(pieces, pivot, words))
    if not words.spaced:
        terms = _with_adverbs_moved(terms, pieces, pivot)
    inverted = _is_inverted(pieces, pivot, words)
    if inverted:
        terms = [_turned(term) for term in terms]
    if not any(term.in_subject and not term.faint for term in terms):
        # "The price" adds nothing to "the plan's price", but alone it is the whole subject.
        terms = [
            replace(term, faint=False) if term.in_subject and (term.sort == "aspect" or term.key == "reach") else term
            for term in terms
        ]
    return Statement(
        text=text,
        language=words.language,
        spaced=words.spaced,
        terms=tuple(terms),
        former=frozenset(piece.key for piece in former if piece.kind is not TermKind.MARKER),
        markers=frozenset(piece.key for piece in pieces if piece.kind is TermKind.MARKER),
        # "Neither ... nor" is one denial, and "not forbidden" is none.
        denied=any(piece.marks(*_DENIALS) for piece in pieces) != any(piece.denies for piece in pieces),
        equates=_equates(pieces[pivot:], words),
        about_thing=inverted or _is_thing(pieces[:pivot], words),
    )


def _turned(term: Term) -> Term:
    """The holder of a duty or a title is its value, and a name though its capital only opened the sentence."""
    if term.in_subject and term.sort == "aspect" and term.start == 0:  # Rémi has the stem of "remis".
        return replace(term, kind=TermKind.NAME, sort="", in_subject=False, faint=False)
    kind = TermKind.NAME if term.in_subject and term.kind is TermKind.WORD else term.kind
    return replace(term, kind=kind, in_subject=not term.in_subject and term.kind is not TermKind.VERB)


def _equates(predicate: list[Piece], words: TermLexicon) -> bool:
    if any(piece.marks(Marker.HONORIFIC) for piece in predicate):
        return True
    said = [piece for piece in predicate if not piece.marks(Marker.STOP, Marker.FILLER)]
    return words.copula_equates and bool(said) and said[0].marks(Marker.COPULA) and not said[-1].marks(Marker.OF)


def _with_changes_as_nouns(pieces: list[Piece], text: str) -> list[Piece]:
    """Read a word of change after an article as a noun: "la relève", "the delayed build"."""
    return [
        replace(piece, kind=TermKind.WORD, key=text[piece.start : piece.end].lower())
        if piece.marks(Marker.CHANGE) and index and pieces[index - 1].marks(Marker.DEFINITE, Marker.OUR, Marker.MY)
        else piece
        for index, piece in enumerate(pieces)
    ]


def _with_possessor(pieces: list[Piece], text: str) -> list[Piece]:
    """Keep an opening "her" as whom the sentence is about. A later one only points back."""
    return [
        piece
        if not piece.marks(Marker.THEIR)
        else replace(piece, key=Marker.FILLER)
        if index
        else replace(piece, kind=TermKind.KNOWN, key=text[piece.start : piece.end].lower(), sort="person")
        for index, piece in enumerate(pieces)
    ]


def _without_auxiliaries(pieces: list[Piece]) -> list[Piece]:
    """Drop "have" and 会 before another verb, where they only give its tense."""
    return [
        piece
        for piece, after in zip_longest(pieces, pieces[1:])
        if not (piece.key in {"have", "know"} and after and (after.kind is TermKind.VERB or after.marks(Marker.CHANGE)))
    ]


def _without_cleft(pieces: list[Piece]) -> list[Piece]:
    """Reduce "It is Ana who leads" to "Ana leads"."""
    telling = [piece for piece in pieces if not piece.marks(Marker.FILLER)]
    relative = next((piece for piece in telling[2:5] if piece.marks(Marker.RELATIVE)), None)
    if relative is None or not telling[0].marks(Marker.COPULA):
        return pieces
    return [piece for piece in pieces if piece not in (telling[0], relative)]


def _without_former(pieces: list[Piece], words: TermLexicon) -> tuple[list[Piece], list[Piece]]:
    """Sets aside the 9 of "at 10, not 9" and of "moved from 9 to 10"."""
    changed = any(piece.marks(Marker.CHANGE) for piece in pieces)
    for index, piece in enumerate(pieces):
        leaves = piece.marks(Marker.ORIGIN) and changed
        if leaves and all(later.kind is TermKind.MARKER for later in pieces[index:]):
            continue
        if piece.marks(Marker.REPLACED) or (leaves and words.verb_last):
            start = max(
                (i + 1 for i in range(index) if pieces[i].marks(Marker.COPULA, Marker.OBJECT, Marker.AGENT)), default=0
            )
            return pieces[:start] + pieces[index + 1 :], pieces[start:index]
        contrasts = piece.marks(Marker.NEGATION) and index > 2 and pieces[index - 1].marks(Marker.STOP) and words.spaced
        if leaves or contrasts or piece.marks(Marker.FORMER):
            ends = (Marker.STOP, Marker.LINK, Marker.PLACE, Marker.CHANGE) if leaves else (Marker.STOP,)
            end = next((i for i in range(index + 2, len(pieces)) if pieces[i].marks(*ends)), len(pieces))
            return pieces[:index] + pieces[end:], pieces[index:end]
    return pieces, []


def _pivot(pieces: list[Piece], words: TermLexicon) -> int:
    """Where the subject ends."""

    def first(*markers: Marker) -> int | None:
        return next((i for i, piece in enumerate(pieces) if piece.marks(*markers)), None)

    content = next((i for i, piece in enumerate(pieces) if piece.kind is not TermKind.MARKER), len(pieces))
    pronoun, copula, relative = first(*_PRONOUNS), first(Marker.COPULA, Marker.PAST), first(Marker.RELATIVE)
    if words.spaced and pronoun is not None and pronoun < content:
        return pronoun
    if copula is not None and (relative is None or copula < relative):
        return copula
    verb = next((i for i in range(len(pieces)) if _is_predicate(pieces, i, words)), None)
    links = [i for i, piece in enumerate(pieces) if piece.marks(*_LINKS) and i > content]
    value = next(
        (
            i
            for i in range(len(pieces) - 1, content, -1)
            if pieces[i].kind is TermKind.VALUE or pieces[i].sort == "frequency"
        ),
        None,
    )
    if words.verb_last:
        named = first(Marker.AGENT, Marker.OBJECT)
        choices = [named, 0 if links else None, value, verb]
    elif words.spaced:
        choices = [verb, links[-1] if links else None, value]
    else:
        choices = [min((i for i in (verb, first(*_LINKS)) if i is not None), default=None), value]
    return next((choice for choice in choices if choice is not None), len(pieces))


def _is_predicate(pieces: list[Piece], index: int, words: TermLexicon) -> bool:
    piece = pieces[index]
    if piece.marks(Marker.CHANGE, *_DENIALS):
        return True
    if piece.kind is not TermKind.VERB:
        return False
    if words.spaced:
        if index == 0:  # An order, unless a later verb shows this one to be a noun: "Support opens at 9".
            return not any(later.kind is TermKind.VERB or later.marks(Marker.CHANGE, *_DENIALS) for later in pieces[1:])
        return not pieces[index - 1].marks(Marker.OF, *_ARTICLES)
    return not (index + 1 < len(pieces) and pieces[index + 1].marks(Marker.OF, Marker.CHANGE))


def _terms(pieces: list[Piece], pivot: int, words: TermLexicon) -> Iterator[Term]:
    links = _links(pieces[::-1])[::-1] if words.verb_last else _links(pieces)
    phrase = 0
    for index, (piece, link) in enumerate(zip(pieces, links, strict=True)):
        before_verb = index < pivot
        counted = (
            words.spaced and index > pivot + 1 and _introduces_noun(pieces[index - 1]) and piece.key not in IMPLIED
        )
        if piece.marks(Marker.INDEFINITE):
            yield Term(TermKind.VALUE, "1", "number", piece.start, piece.start, before_verb, phrase, link, faint=True)
        if piece.kind is TermKind.MARKER:
            phrase += not piece.marks(Marker.OF, Marker.FILLER, Marker.DEFINITE)
        elif piece.kind is TermKind.VERB and (piece.key in DUTY or not (before_verb or counted)):
            yield _term(piece, in_subject=False, phrase=phrase + 1, link=link)
            phrase += 2
        else:
            qualifies = (link == Marker.PURPOSE and piece.kind is not TermKind.VALUE) or (
                link and piece.key in QUALIFYING
            )
            yield _term(_as_noun(piece), in_subject=before_verb or bool(qualifies), phrase=phrase, link=link)


def _introduces_noun(piece: Piece) -> bool:
    return piece.sort == "number" or piece.marks(Marker.DEFINITE, Marker.MY, Marker.OUR)


def _as_noun(piece: Piece) -> Piece:
    """Read a verb in the subject, or after a number or an article, as a noun: "support hours"."""
    if piece.kind is not TermKind.VERB:
        return piece
    return replace(piece, kind=TermKind.KNOWN, sort="aspect" if piece.key in IMPLIED else "")


def _term(piece: Piece, *, in_subject: bool, phrase: int, link: str) -> Term:
    sort = "bound" if piece.key == "reach" else piece.sort  # "At most" is a rival of "at least".
    implied = piece.kind is TermKind.VERB and piece.key in IMPLIED
    faint = implied or sort in {"aspect", "frequency", "bound", "team"} or (sort, piece.key) == ("number", "1")
    return Term(piece.kind, piece.key, sort, piece.start, piece.end, in_subject, phrase, link, faint)


def _links(pieces: list[Piece]) -> list[str]:
    links, link = [], ""
    for piece in pieces:
        if piece.marks(*_LINKS):
            link = piece.key
        elif piece.marks(Marker.COPULA, Marker.STOP) or piece.kind is TermKind.VERB:
            link = ""
        links.append(link)
    return links


def _with_adverbs_moved(terms: list[Term], pieces: list[Piece], pivot: int) -> list[Term]:
    """Move "on Friday" out of the subject. Chinese and Japanese put it before the verb."""
    if (pivot < len(pieces) and pieces[pivot].marks(Marker.COPULA)) or any(
        term.kind is TermKind.VALUE and not term.in_subject and not term.faint for term in terms
    ):
        return terms
    qualifying = {piece.start for piece in pieces if piece.marks(Marker.OF)}
    return [
        replace(term, in_subject=False)
        if term.sort in {*TEMPORAL, "duration", "money", "frequency", "setting"} and term.end not in qualifying
        else term
        for term in terms
    ]


def _is_inverted(pieces: list[Piece], pivot: int, words: TermLexicon) -> bool:
    """Whether the value comes first: "Ana maintains the app" and "Ana is the chair" tell of the app and the chair."""
    rest = pieces[pivot:]
    content = [piece for piece in rest if piece.kind not in {TermKind.MARKER, TermKind.VERB}]
    if not content or any(piece.marks(Marker.AGENT) for piece in rest[words.verb_last :]):
        return False
    duty = next((i for i, piece in enumerate(rest) if piece.kind is TermKind.VERB and piece.key in DUTY), None)
    if duty is not None:
        if any(piece.marks(Marker.INDEFINITE) for piece in rest[duty + 1 : duty + 2]):
            return False  # "Ana owns a bike" tells of Ana.
        if all(piece.kind is TermKind.VALUE for piece in content) and _is_thing(pieces[:pivot], words):
            return False  # "The on-call handover happens at 10" names nobody's duty.
        possessed = (
            rest[duty - 1].marks(Marker.OF)
            or rest[-1].marks(Marker.OF)
            or not (words.spaced or rest[0].marks(Marker.COPULA))
        )
        if possessed and not words.verb_last and all(piece.kind is TermKind.MARKER for piece in rest[duty + 1 :]):
            return False  # "Hiring is Ana's responsibility" has it in the usual order.
        return not words.verb_last or not any(piece.marks(Marker.HONORIFIC) for piece in rest)
    if not rest[0].marks(Marker.COPULA, Marker.AGENT) or _is_thing(pieces[:pivot], words):
        return False
    if words.spaced:
        article = next((piece for piece in rest[1:] if not piece.marks(Marker.LATELY, *_DENIALS)), rest[0])
        return article.marks(Marker.DEFINITE, Marker.MY, Marker.OUR) and not any(p.kind is TermKind.VALUE for p in rest)
    return content[-1].sort == "role"


def _is_thing(subject: list[Piece], words: TermLexicon) -> bool:
    content = [piece for piece in subject if piece.kind is not TermKind.MARKER]
    if not content:
        return False
    head = content[0] if words.head_first else content[-1]
    if head.sort == "person" or subject[-1].marks(Marker.HONORIFIC):
        return False
    if any(piece.marks(Marker.OF, *_ARTICLES) or piece.kind in {TermKind.KNOWN, TermKind.VERB} for piece in subject):
        return True
    # What is left may be a person's name, which is short.
    return words.verb_last or len(content) > (1 if words.spaced else 3)
