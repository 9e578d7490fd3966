"""The statements of a whole segment: a paragraph, a list under its lead-in, or a table row."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from cosmic_frontends.nlp.sentences import split_sentences
from cosmic_frontends.policy.flows.chunks import chunk
from cosmic_frontends.policy.flows.mentions import Mention, data_list, lists_within, party_list
from cosmic_frontends.policy.flows.parties import FIRST, UNKNOWN, UNNAMED, USER, Parties
from cosmic_frontends.policy.flows.statements import FlowStatement, PassageContext, SentenceReader, third_parties
from cosmic_frontends.policy.flows.tokens import Tag
from cosmic_frontends.policy.knowledge.english import phrases, words
from cosmic_frontends.policy.reading.segments import Cell, Segment
from cosmic_lang.cform.tree import Party

_ANY_DATA = Mention("personal data", is_bare=True)
_MAX_LABEL_WORDS = 6
_MAX_REFERRED_TO = 6
_MAX_CLAUSES = 12
_CLAUSE_END = re.compile(r"[,;(] ?(?=[a-z])| (?=but |for as long|as long as|subject to|in accordance)")
_LABEL_END = re.compile(r"[:.(–—]| - ")


def states_no_flow(sentence: str) -> bool:
    """Screening: a question, a definition, or a sentence about the policy, the reader's rights or security."""
    is_definition = phrases("flows.definition").occur_in(sentence) and "by means" not in sentence
    return sentence.endswith("?") or is_definition or phrases("flows.no_flow").occur_in(sentence)


class PassageReader:
    """Reads one segment, and remembers what later sentences refer back to."""

    def __init__(self, segment: Segment, parties: Parties, carried: FlowStatement | None = None) -> None:
        self._segment = segment
        self.carried = carried
        """A lead-in whose items are paragraphs of their own. It holds to the end of its section."""
        self._parties = parties
        self._found: list[FlowStatement] = []
        self._last_third = UNNAMED
        self._speaks_of_user = parties.mentions_user(f"{segment.heading} {segment.text}")

    def statements(self) -> list[FlowStatement]:
        """What the segment says flows, or does not."""
        segment = self._segment
        if segment.is_title:
            return []
        if phrases("flows.definitions_heading").occur_in(segment.heading):
            return []
        if segment.cells:
            self._read_row(segment.cells)
        elif segment.items:
            is_title = segment.lead == segment.heading and not segment.lead.endswith(":")
            self._read_list([] if is_title else self._read_prose(segment.lead))
        else:
            self._read_paragraph(segment.lead)
        return self._found

    def _read_paragraph(self, text: str) -> None:
        frame = self.carried or self._frame_from_titles(self._segment.headings[-2:]) or self._frame_from_label(text)
        label, _, listed = text.partition(": ")
        if listed and phrases("flows.recipients_label").is_all_of(label):
            to_anyone = FlowStatement([FIRST], [UNNAMED], kind="disclose", context=self._segment.heading)
            if self._read_item(listed, to_anyone, is_listed=False):
                return
        is_labelled = len(_LABEL_END.split(text)[0].split()) <= _MAX_LABEL_WORDS
        if frame and is_labelled and self._read_item(text, frame, is_listed=False):
            return
        latest = self._read_prose(text, frame if frame and frame.kind == "collect" else None, is_item=False)
        if latest and text.endswith(":"):
            self.carried = latest[-1]

    def _read_prose(
        self, line: str, frame: FlowStatement | None = None, *, is_item: bool = True
    ) -> list[FlowStatement]:
        """Read a line's sentences, and give the statements of the last."""
        latest: list[FlowStatement] = []
        for previous, sentence in pairwise(["", *split_sentences(line)]):
            earlier = self._found[-1] if self._found else frame
            context = PassageContext(earlier, frame if is_item else None, self._last_third, self._speaks_of_user)
            reader = SentenceReader(sentence, self._parties, context)
            self._last_third = next(iter(third_parties(reader.chunks, self._parties)), self._last_third)
            if states_no_flow(sentence):
                latest = []
                self._found += self._before_screened_words(sentence, context)
                continue
            if phrases("flows.refers_back").occur_in(sentence):
                self._add_context(sentence)
            latest = reader.statements()
            for statement in latest if phrases("flows.for_that").begin(sentence) else ():
                statement.context += f"\n{previous}"
            self._found += latest
        return latest

    def _before_screened_words(self, sentence: str, context: PassageContext) -> list[FlowStatement]:
        """In "We give it to our hosts, under appropriate safeguards", what stands before the comma is a flow."""
        ends = [found.start() for found in _CLAUSE_END.finditer(sentence)][:_MAX_CLAUSES]
        end = next((end for end in reversed(ends) if not states_no_flow(sentence[:end])), None)
        if end is None or sentence.endswith("?"):
            return []
        reader = SentenceReader(sentence[:end], self._parties, context._replace(earlier=None, lead_in=None))
        is_main = any(clause.subjects and not clause.is_dependent for clause in reader.clauses[:1])
        return [each for each in reader.statements() if not each.in_passing] if is_main else []

    def _add_context(self, sentence: str) -> None:
        """A sentence like "we use this to…" gives the purposes of what was collected before."""
        for statement in self._found[-_MAX_REFERRED_TO:]:
            statement.context += f"\n{sentence}"

    def _read_list(self, lead: list[FlowStatement]) -> None:
        frames = [statement for statement in lead if not statement.in_passing] or lead
        opener = split_sentences(self._segment.lead)[-1:]
        frame = frames[-1] if frames else None
        lists_occasions = any(map(phrases("flows.occasions_follow").occur_in, opener))
        if any(map(phrases("flows.recipients_follow").occur_in, opener)) and not (frame and frame.kind == "disclose"):
            data = frame.data if frame and not frame.denied else []
            frame = FlowStatement([FIRST], [UNNAMED], data, kind="disclose", context=self._segment.lead)
        if frame is None and not any(map(states_no_flow, (sentence.rstrip("?") for sentence in opener))):
            frame = self.carried or self._frame_from_titles([*self._segment.headings[-2:], *opener])
        for item in self._segment.items:
            own_frame = frame or self._frame_from_label(item.text)
            if own_frame and not lists_occasions and self._read_item(item.text, own_frame, is_listed=True):
                continue
            before = len(self._found)
            self._read_prose(item.text, frame if frame and frame.kind == "collect" else None, is_item=False)
            for statement in frames if len(self._found) == before or item.text[0].islower() else ():
                statement.context += f"\n{item.text}"

    def _read_item(self, line: str, frame: FlowStatement, *, is_listed: bool) -> bool:
        """Read a line that completes a lead-in with a receiver or with data."""
        receivers = self._leading_parties(line) if frame.kind == "disclose" else []
        if not receivers:
            return self._read_data(line, frame, is_listed=is_listed)
        frame.receivers = [party for party in frame.receivers if party != UNNAMED]
        self._found.append(replace(frame, receivers=receivers, data=frame.data or [_ANY_DATA], context=line))
        self._last_third = receivers[0]
        self._read_prose(line)
        return True

    def _frame_from_titles(self, titles: Sequence[str]) -> FlowStatement | None:
        """A list with no verb above it takes its meaning from a title like "Data we collect"."""
        for title in reversed(titles):
            if phrases("flows.rights_heading").occur_in(title):
                return None
            if phrases("flows.sharing_heading").occur_in(title):
                return FlowStatement([FIRST], [UNNAMED], kind="disclose", context=title)
            if phrases("flows.collection_heading").occur_in(title):
                return FlowStatement([USER], [FIRST], context=title)
        return None

    def _frame_from_label(self, line: str) -> FlowStatement | None:
        """A line such as "Data processed: name, email address" says by itself what is collected."""
        label, colon, _ = line.partition(":")
        is_about_rights = phrases("flows.rights_heading").occur_in(self._segment.heading)
        if colon and not is_about_rights and phrases("flows.data_label").is_all_of(label):
            return FlowStatement([USER], [FIRST], context=self._segment.heading)
        return None

    def _leading_parties(self, line: str) -> list[Party]:
        chunks = chunk(split_sentences(line)[0])
        start = int(chunks[0].head in ("with", "to") and chunks[0].tag is Tag.PREPOSITION)
        found = [] if chunks[start].is_data else party_list(chunks, start, self._parties)
        name = line.rstrip(".;,")
        is_a_company = name.rpartition(" ")[2].lower() in words("consent.legal_forms")
        if not found and (is_a_company or not chunks[start].is_data) and (named := self._parties.of_title(name)):
            found = [named]
        return [party for party in found if party.party == "third"]

    def _read_data(self, line: str, frame: FlowStatement, *, is_data: bool = False, is_listed: bool = False) -> bool:
        """Read a line that lists data without a verb of its own: "Contact details: name, email address"."""
        first, *rest = split_sentences(line)
        reader = SentenceReader(first, self._parties, PassageContext())
        chunks = reader.chunks
        colon = next((place for place, word in enumerate(chunks) if word.tag is Tag.COLON), None)
        is_labelled = colon is not None and colon <= _MAX_LABEL_WORDS
        is_a_sentence = reader.has_main_verb
        if is_a_sentence and not is_labelled:
            return False
        is_short = is_listed and len(first.split()) <= _MAX_LABEL_WORDS and frame.kind in ("collect", "give")
        data = data_list(
            chunks[: colon if is_a_sentence else -1] + chunks[-1:], 0, self._parties, is_data=is_data or is_short
        )
        if colon is not None and not is_a_sentence:
            data += data_list(chunks, colon + 1, self._parties, is_data=is_data)
        if data and not is_a_sentence:
            data += lists_within(chunks, 0, len(chunks), self._parties)
        if not data or (states_no_flow(first) and not is_data):
            return False
        statement = replace(frame, data=data, context=f"{frame.context}\n{line}", in_passing=False)
        self._found.append(statement)
        self._read_prose(line if is_a_sentence else " ".join(rest), statement)
        return True

    def _read_row(self, cells: tuple[Cell, ...]) -> None:
        if phrases("flows.rights_heading").occur_in(self._segment.heading) and not any(c.role == "data" for c in cells):
            return
        reasons = "\n".join(cell.text for cell in cells if cell.role in ("purpose", "source") or not cell.header)
        sources = self._parties_in(cells, "source")
        receivers = [party for party in self._parties_in(cells, "recipient") if party.party == "third"]
        collected = FlowStatement([party for party in sources if party != FIRST] or [USER], [FIRST], context=reasons)
        holds_data = any(cell.role == "data" for cell in cells)
        for cell in (cell for cell in cells if cell.role not in ("basis", "retention")):
            may_list_data = cell.role == "data" or (cell.role is None and holds_data == bool(cell.header))
            self._read_cell(cell, collected if may_list_data else None)
        own = [found for found in self._found if FIRST in found.receivers and not found.denied]
        for statement in own:
            statement.context += f"\n{reasons}"
        if receivers:
            data = [data for statement in own for data in statement.data] or [_ANY_DATA]
            self._found.append(FlowStatement([FIRST], receivers, data, kind="disclose", context=reasons))
            if cells[0].role == "recipient":
                self._found = [found for found in self._found if not any(found is other for other in own)]

    def _read_cell(self, cell: Cell, frame: FlowStatement | None) -> None:
        """A cell may have lead-ins of its own: "We and Acme process the following data:"."""
        for line in cell.lines:
            if frame and self._read_data(line, frame, is_data=cell.role == "data"):
                continue
            latest = self._read_prose(line, frame)
            if frame and latest and line.endswith(":") and latest[-1].receivers:
                frame = replace(frame, receivers=latest[-1].receivers, denied=latest[-1].denied)

    def _parties_in(self, cells: tuple[Cell, ...], role: str) -> list[Party]:
        found: list[Party] = []
        for sentence in (
            s for cell in cells if cell.role == role for line in cell.lines for s in split_sentences(line)[:1]
        ):
            chunks = chunk(sentence)
            starts = [0] + [n + 1 for n, word in enumerate(chunks) if word.head in ("from", "by", "with", "to")]
            found += next(filter(None, (party_list(chunks, start, self._parties) for start in starts)), [])
        return [party for party in dict.fromkeys(found) if party != UNKNOWN]
