"""What one sentence says about who passes which data to whom."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from cosmic_frontends.policy.flows.chunks import Chunk, chunk
from cosmic_frontends.policy.flows.clauses import Clause, find_clauses
from cosmic_frontends.policy.flows.mentions import Mention, data_list, lists_within, mention, party_list
from cosmic_frontends.policy.flows.parties import FIRST, UNKNOWN, UNNAMED, USER, Parties
from cosmic_frontends.policy.flows.tokens import Tag
from cosmic_frontends.policy.knowledge.english import phrases, words
from cosmic_frontends.policy.knowledge.phrases import fold
from cosmic_lang.cform.tree import Party

_QUESTION_WORDS = ("how", "what", "why", "whether")
_CONDITIONS = ("if", "unless", "before", "after", "until", "once")
_FLOW_KINDS = ("collect", "use", "disclose", "give")


@dataclass(slots=True)
class FlowStatement:
    """Data that goes from some parties to others. With no data, it waits for a list to supply some."""

    senders: list[Party]
    receivers: list[Party]
    data: list[Mention] = field(default_factory=list)
    denied: bool = False
    kind: str = "collect"
    context: str = ""
    """The words from which its purposes and method are read."""
    in_passing: bool = False
    """The sentence is about something else: "we protect the data that we collect"."""


class PassageContext(NamedTuple):
    """What a sentence may lean on."""

    earlier: FlowStatement | None = None
    """The statement that "this includes…" goes on with."""
    lead_in: FlowStatement | None = None
    """What the list, the table row or the heading above it says of all that follows."""
    last_third: Party = UNNAMED
    """Who "they" are."""
    speaks_of_user: bool = True
    """The passage says whose data it is about. If not, who sends what is collected is left open."""


class SentenceReader:
    """Reads one sentence."""

    def __init__(self, sentence: str, parties: Parties, context: PassageContext) -> None:
        self._sentence = sentence
        self._parties = parties
        self._context = context
        self.chunks = chunk(sentence)
        self.clauses = find_clauses(self.chunks)

    @property
    def has_main_verb(self) -> bool:
        """Whether it is a sentence, and not just a list of things like "pages that you visit"."""
        depth = 0
        for place, word in enumerate(self.chunks):
            depth += (word.tag is Tag.OPEN) - (word.tag is Tag.CLOSE)
            if word.tag is Tag.RELATIVE or (word.tag is Tag.SUBORDINATOR and place > 0):
                return False
            if not depth and word.tag in (Tag.MODAL, Tag.AUXILIARY, Tag.VERB):
                clause = next((clause for clause in self.clauses if clause.place >= place), None)
                if not clause or not (clause.reduced or clause.antecedent or clause.gerund or clause.infinitive):
                    return True
        return False

    def statements(self) -> list[FlowStatement]:
        """Its statements, in order."""
        found: list[FlowStatement] = []
        for clause in self.clauses:
            if clause.kind == "include":
                statement = self._inclusion(clause, found[-1] if found else self._context.earlier)
            else:
                statement = self._transfer(clause) if clause.kind in _FLOW_KINDS else None
            if statement:
                # "This includes…" keeps the purposes of what it goes on with.
                statement.context = "\n".join(filter(None, [self._sentence, statement.context]))
                found += [statement, *self._exception(clause, statement)]
        return found or self._loose_lists()

    def _exception(self, clause: Clause, statement: FlowStatement) -> list[FlowStatement]:
        """What is shared with nobody "except our couriers" is shared with them."""
        is_withheld = statement.denied and statement.kind == "disclose"
        receivers = self._after(clause, "except", "other_than") if is_withheld else []
        return [replace(statement, receivers=receivers, denied=False)] if receivers else []

    def _loose_lists(self) -> list[FlowStatement]:
        """Where data is being enumerated, a list of it needs no verb of its own."""
        frame = self._context.earlier
        data = lists_within(self.chunks, 0, len(self.chunks), self._parties) if frame and not frame.denied else []
        states_a_purpose = self.chunks[0].tag is Tag.INFINITIVE or self.chunks[0].head == "for"
        if frame is None or not data or (states_a_purpose and frame.kind == "use"):
            return []
        if any(clause.negated and not clause.is_dependent for clause in self.clauses):
            return []
        return [replace(frame, data=data, context=f"{self._sentence}\n{frame.context}", in_passing=False)]

    def _transfer(self, clause: Clause) -> FlowStatement | None:
        is_about_manner = clause.antecedent is not None and clause.antecedent.head == "way"
        is_an_order = not clause.subjects and not clause.passive and self._context.lead_in is None
        is_an_order &= not (clause.gerund and clause.opener == "by" and "we" in fold(self._sentence).split())
        if clause.opener in (*_QUESTION_WORDS, "without") or is_about_manner or is_an_order:
            return None
        offered = self.chunks[clause.start - 2] if clause.infinitive and clause.start > 1 else self.chunks[-1]
        if offered.head in words("flows.offers") and clause.kind != "give":
            return None
        is_asked = clause.passive and clause.lemma == "ask"
        if is_asked and any(word.head == "you" for word in clause.subjects):
            data = data_list(self.chunks, self._objects_start(clause), self._parties)
            return FlowStatement([USER], [FIRST], data, clause.negated, kind="give") if data else None
        agents = self._agents(clause) if clause.passive else self._subjects(clause)
        is_giving = clause.kind in ("disclose", "give")
        statement = self._giving(clause, agents) if is_giving else self._taking(clause, agents)
        if statement is None:
            return None
        statement.data, statement.in_passing = self._data(clause)
        if clause.kind == "use":
            statement.data = [data for data in statement.data if not phrases("flows.business").is_all_of(data.data)]
        if not statement.data and not self._announces_a_list(clause):
            return None
        objects = self.chunks[self._objects_start(clause)]
        is_ruled_out = phrases("flows.denial").occur_in(self._sentence[: self.chunks[clause.place].start])
        statement.denied = clause.negated or objects.determiner == "no" or is_ruled_out
        statement.in_passing |= (clause.opener in _CONDITIONS and agents != [USER]) or clause.gerund
        return statement

    def _taking(self, clause: Clause, agents: list[Party]) -> FlowStatement | None:
        if USER in agents:
            return None
        is_instrument = any(
            word.determiner == "our" or phrases("flows.instrument").occur_in(word.text) or _is_bare_name(word)
            for word in clause.subjects
        )
        if not agents and clause.subjects and not (clause.passive or is_instrument):
            return None
        receivers = agents or (self._context.lead_in.receivers if self._context.lead_in else [FIRST])
        sources = [party for party in self._after(clause, "from") if party not in receivers]
        if clause.kind == "use" and not sources:
            return FlowStatement([FIRST if receivers == [FIRST] else USER], receivers, kind="use")
        return FlowStatement(sources or [USER if self._context.speaks_of_user else UNKNOWN], receivers)

    def _giving(self, clause: Clause, agents: list[Party]) -> FlowStatement | None:
        receivers = self._indirect_object(clause) or self._after(clause, "to", "with", "among")
        if USER in receivers[:1]:
            if clause.lemma not in ("share", "disclose", "display") or "you" in fold(self._sentence).split():
                return None
            receivers = [Party("third", "other users")]
        if USER in agents:
            receivers = [self._parties.of_subject(party.name, self._sentence) or party for party in receivers]
        receivers = [party for party in receivers if party != USER and party not in agents]
        if receivers and (agents or clause.passive or receivers == [FIRST] or clause.kind == "disclose"):
            by_default = USER if receivers == [FIRST] else FIRST
            return FlowStatement(agents or [by_default], receivers, kind="give" if receivers == [FIRST] else "disclose")
        if USER in agents or (clause.passive and clause.lemma in ("provide", "submit", "enter", "upload", "supply")):
            return FlowStatement([USER], [FIRST], kind="give")
        is_shown = clause.lemma in ("display", "publish") and clause.passive
        goes_abroad = clause.lemma == "transfer" and phrases("flows.place").occur_in(self._sentence)
        has_agent = agents or clause.passive or not clause.subjects
        if (clause.kind == "disclose" or is_shown) and has_agent and not goes_abroad:
            return FlowStatement(agents or [FIRST], [UNNAMED], kind="disclose")
        return None

    def _inclusion(self, clause: Clause, earlier: FlowStatement | None) -> FlowStatement | None:
        """A sentence like "this information includes…" adds to the statement before it."""
        subjects = clause.subjects
        is_about_data = any(
            word.is_data or word.head in ("this", "these", "example", "it", "cookie") for word in subjects
        )
        is_about_data = is_about_data or (clause.opener == "which" and earlier is not None)
        if clause.negated or clause.gerund or not is_about_data:
            return None
        data, _ = self._data(clause)
        if not data and not self._announces_a_list(clause):
            return None
        if earlier is None and not any(word.is_data for word in subjects) and len(data) < 2:
            return None
        return replace(earlier, data=data, in_passing=False) if earlier else FlowStatement([USER], [FIRST], data)

    def _agents(self, clause: Clause) -> list[Party]:
        """Who acts in a passive clause. Data is stored "with" a host as well as by one."""
        named = self._after(clause, "by", *["with"] * (clause.lemma in ("store", "keep", "hold")))
        return [
            (self._parties.of_subject(party.name, self._sentence) or party) if party.party == "third" else party
            for party in named
        ]

    def _subjects(self, clause: Clause) -> list[Party]:
        found = []
        for word in clause.subjects:
            if word.head == "they":
                found.append(USER if self._opens_with_user() else self._context.last_third)
            elif not word.is_bare_data and (party := self._parties.of_subject(word.text, self._sentence)):
                found.append(party)
        return list(dict.fromkeys(found))

    def _opens_with_user(self) -> bool:
        return self.chunks[0].tag is Tag.NOUN and self._parties.of(self.chunks[0].text) == USER

    def _objects_start(self, clause: Clause) -> int:
        """Step over "and store", "us with" and "for", to where the verb's objects begin."""
        chunks, place = self.chunks, clause.place + 1
        last = len(chunks) - 1
        while place < last and chunks[place].tag in (Tag.COMMA, Tag.CONJUNCTION, Tag.VERB, Tag.MODAL, Tag.EXAMPLE):
            place += 1
        if place < last and chunks[place].head in ("with", "to", "from") and chunks[place + 1].is_phrase:
            place += 2 if place + 2 < last and chunks[place + 2].is_phrase else 0
        elif self._indirect_object(clause) or (chunks[place].head == "you" and clause.kind == "collect"):
            place += 1
        return place + (place < last and chunks[place].head in ("with", "for", ":"))

    def _indirect_object(self, clause: Clause) -> list[Party]:
        following = self.chunks[clause.place + 1 : clause.place + 3]
        if clause.kind not in ("give", "disclose") or len(following) < 2 or not following[0].is_phrase:
            return []
        party = None if following[0].is_data else self._parties.of(following[0].text)
        party = self._context.last_third if following[0].head == "them" and following[1].is_data else party
        has_object = following[1].is_phrase or following[1].head == "with" or following[0].tag is Tag.PRONOUN
        return [party] if party and has_object else []

    def _further_on(self, start: int) -> list[Mention]:
        """The lists of data between a place and the next verb that has data of its own."""
        own = [c.start for c in self.clauses if c.place > start and c.kind in _FLOW_KINDS and not c.is_dependent]
        own += [n for n in range(start, len(self.chunks)) if self.chunks[n].head == "in_connection_with"]
        return lists_within(self.chunks, start, min(own, default=len(self.chunks)), self._parties)

    def _data(self, clause: Clause) -> tuple[list[Mention], bool]:
        """The verb's data, and whether it is only mentioned in passing."""
        if clause.passive:
            places = [self.chunks.index(word) for word in clause.subjects if word.may_be_data]
            if not any(self.chunks[place].is_data for place in places):
                is_the_same = clause.kind != "use" and [word.head for word in clause.subjects] == ["it"]
                return (self._context.earlier.data if is_the_same and self._context.earlier else []), False
            data = [mention(self.chunks, place) for place in places]
            has_examples = clause is self.clauses[0] and self.chunks[0].is_data and self.chunks[1].tag is Tag.EXAMPLE
            data += lists_within(self.chunks, 0 if has_examples else places[-1] + 1, clause.place, self._parties)
            return data + self._further_on(clause.place), clause.reduced or clause.opener in ("that", "which")
        start = self._objects_start(clause)
        is_data = clause.lemma in words("flows.only_of_data") and self.chunks[start].determiner == "your"
        if data := data_list(self.chunks, start, self._parties, is_data=is_data):
            goes_on = any(one.is_bare for one in data) or self.chunks[start - 1].tag is Tag.COLON or len(data) > 2
            return data + (self._further_on(start) if goes_on else []), False
        if clause.antecedent and clause.antecedent.is_data:
            place = self.chunks.index(clause.antecedent)
            examples = self._further_on(start)
            return [mention(self.chunks, place), *examples], place > 0 and not examples
        return [], False

    def _announces_a_list(self, clause: Clause) -> bool:
        rest = self.chunks[clause.place + 1 : -1]
        return self._sentence.endswith(":") and all(word.tag not in (Tag.NOUN, Tag.INFINITIVE) for word in rest)

    def _after(self, clause: Clause, *prepositions: str) -> list[Party]:
        """The parties after the first of these prepositions that leads to any."""
        for place in range(clause.place + 1, len(self.chunks) - 1):
            word = self.chunks[place]
            if word.tag is Tag.PREPOSITION and word.head in prepositions:
                if self.chunks[place + 1].head == "them":
                    return [self._context.last_third]
                found = party_list(self.chunks, place + 1, self._parties)
                if found and not phrases("flows.place").occur_in(found[0].name) and not self._is_taken(clause, place):
                    return found
            elif word.head in ("if", "when", "unless", "but", "so_that", "because") or word.tag is Tag.INFINITIVE:
                break
        return []

    def _is_taken(self, clause: Clause, place: int) -> bool:
        """In "we share the data that you give to us with partners", "to us" belongs to the inner verb."""
        inner = [other for other in self.clauses if clause.place < other.place < place]
        is_inner_giving = bool(inner) and inner[-1].kind == "give" and bool(inner[-1].antecedent or inner[-1].reduced)
        return is_inner_giving and self.chunks[place + 1].head in ("us", "you")


def third_parties(chunks: list[Chunk], parties: Parties) -> list[Party]:
    """The third parties that a sentence names, for a later "they" to refer to."""
    named = (parties.of(word.text) for word in chunks if word.tag is Tag.NOUN)
    return [party for party in named if party and party.party == "third"]


def _is_bare_name(subject: Chunk) -> bool:
    """A singular noun acts without an article only if it is a name, as a brand in lower case is."""
    return subject.tag is Tag.NOUN and subject.text == subject.head and not subject.is_data
