"""The entries of any number of archives in one SQLite file, by site. It can always be made again from them."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from typing import Any, NamedTuple

from cosmic_frontends.archive.entries import Entry, Reading
from cosmic_frontends.archive.records import Part, Place
from cosmic_frontends.browser.results import LOST_FORM
from cosmic_frontends.net.exchange import HTML_TYPES
from cosmic_frontends.net.urls import page_key

VERSION = 1
MOST_REPLAYED_FROM_OTHERS = 20_000
_MOST_HOPS = 10
_MOST_POLICY_CANDIDATES = 12
_COLUMNS = ["site", "url", "kind", "archive", "member", "offset", "skip", *Entry._fields[4:]]
_SCHEMA = f"""
DROP TABLE IF EXISTS entries; DROP TABLE IF EXISTS parts; DROP TABLE IF EXISTS finished; DROP TABLE IF EXISTS method;
CREATE TABLE entries ({", ".join(_COLUMNS)}, key, UNIQUE (archive, member, offset, skip));
CREATE INDEX entries_by_site ON entries (site, kind);
CREATE INDEX entries_by_key ON entries (key);
CREATE TABLE parts (archive, start, stamp, PRIMARY KEY (archive, start));
CREATE TABLE finished (site PRIMARY KEY);
CREATE TABLE method (description);
PRAGMA user_version = {VERSION};
"""
_IN_ORDER = "ORDER BY archive, member, offset, skip"
_IS_HTML = f"media_type IN {HTML_TYPES}"
_IS_REFUSAL = f"kind = 'error' AND {_IS_HTML} AND (status IN (401, 403, 429, 451) OR status >= 500)"
_HAS_LOST_FORM = f"kind = 'damaged' AND trouble LIKE '{LOST_FORM}%'"
_IS_OR_WAS_PAGE = f"kind IN ('page', 'damaged') OR (kind = 'revisit' AND {_IS_HTML}) OR {_IS_REFUSAL}"


class SiteEntries(NamedTuple):
    """All that is needed to put one site together, with no further look at the index."""

    site: str
    first: Entry
    """Its first page, or failing that any."""
    read: list[Entry]
    """The pages that may hold a form."""
    revisits: list[tuple[Entry, Entry]]
    """Revisits of such a page of another site, each with that page."""
    lost: list[Entry]
    """Damaged records, refusals, and revisits of what is in none of the archives."""
    policy_candidates: list[Entry]
    """The likeliest first."""
    pages: int
    language: str


class Index:
    """Raises `sqlite3.Error`. Without a path, it is kept in a temporary file."""

    def __init__(self, path: str = "") -> None:
        self._db = sqlite3.connect(path)
        # A commit is safe from a kill, and costs no wait for the disk.
        self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
        if self._db.execute("PRAGMA user_version").fetchone()[0] != VERSION:
            self._db.executescript(f"BEGIN; {_SCHEMA} COMMIT;")

    def close(self) -> None:
        """Close the file."""
        self._db.close()

    def add(self, part: Part, entries: Iterable[Entry], stamp: str = "") -> None:
        """Store a part, all or nothing. Any site may gain a page or a policy by it, so none is finished any more."""
        columns = [*_COLUMNS, "key"]
        statement = f"""INSERT INTO entries VALUES ({", ".join("?" * len(columns))})
            ON CONFLICT (archive, member, offset, skip)
            DO UPDATE SET {", ".join(f"{name} = excluded.{name}" for name in columns)} WHERE {_HAS_LOST_FORM}"""
        with self._db:
            self._db.executemany(statement, map(_row, entries))
            self._db.execute("REPLACE INTO parts VALUES (?, ?, ?)", (_storable(part.archive), part.start, stamp))
            self._db.execute("DELETE FROM finished")

    def left_of(self, parts: Iterable[Part]) -> list[Part]:
        """Those that are not stored, and those with a form that a model may read if it is asked again."""
        start = "SELECT max(start) FROM parts WHERE parts.archive = entries.archive AND start <= entries.offset"
        again = f"SELECT archive, ({start}) FROM entries WHERE {_HAS_LOST_FORM}"
        done = set(self._db.execute(f"SELECT archive, start FROM parts EXCEPT {again}"))
        return [part for part in parts if (_storable(part.archive), part.start) not in done]

    def stamps(self) -> dict[str, str]:
        """The stamp under which each archive is stored."""
        rows = self._db.execute("SELECT archive, stamp FROM parts")
        return {archive.decode(errors="surrogatepass"): stamp for archive, stamp in rows}

    def forget_changed(self, stamps: dict[str, str]) -> None:
        """Forget those of these archives that were stored under another stamp."""
        current = {_storable(archive): stamp for archive, stamp in stamps.items()}
        with self._db:
            for archive, stamp in self._db.execute("SELECT DISTINCT archive, stamp FROM parts").fetchall():
                if current.get(archive, stamp) != stamp:
                    self._db.execute("DELETE FROM entries WHERE archive = ?", (archive,))
                    self._db.execute("DELETE FROM parts WHERE archive = ?", (archive,))
                    self._db.execute("DELETE FROM finished")

    def archives(self) -> set[str]:
        """Those of which a part is stored."""
        return set(self.stamps())

    def begin(self, method: str) -> None:
        """Say how sites are put together. Those that were finished in another way are so no more."""
        with self._db:
            if self._db.execute("SELECT description FROM method").fetchone() != (method,):
                self._db.execute("DELETE FROM finished")
                self._db.execute("REPLACE INTO method (rowid, description) VALUES (1, ?)", (method,))

    def finish(self, sites: Iterable[str]) -> None:
        """Note that some sites have been put together and stored."""
        with self._db:
            self._db.executemany("REPLACE INTO finished VALUES (?)", [(site,) for site in sites])

    def finished(self) -> set[str]:
        """The sites that are up to date."""
        return {site for (site,) in self._db.execute("SELECT site FROM finished")}

    def sites(self) -> list[str]:
        """The sites that have a page, or should have had one. A host that only redirects or serves scripts is none."""
        query = f"SELECT DISTINCT site FROM entries WHERE site != '' AND ({_IS_OR_WAS_PAGE}) ORDER BY site"
        return [site for (site,) in self._db.execute(query)]

    def pages_in(self, archive: str) -> list[str]:
        """The address of each page that was read in an archive."""
        query = "SELECT url FROM entries WHERE archive = ? AND kind = 'page'"
        return [url for (url,) in self._db.execute(query, (_storable(archive),))]

    def archives_with_pages(self) -> set[str]:
        """The archives that have a page, or should have had one."""
        rows = self._db.execute(f"SELECT DISTINCT archive FROM entries WHERE {_IS_OR_WAS_PAGE}")
        return {archive.decode(errors="surrogatepass") for (archive,) in rows}

    def damaged(self) -> Iterator[Entry]:
        """The records that were lost."""
        return self._select(f"kind = 'damaged' {_IN_ORDER}")

    def counts(self) -> dict[str, int]:
        """How many entries there are of each kind."""
        return dict(self._db.execute("SELECT kind, count(*) FROM entries GROUP BY kind"))

    def site(self, site: str) -> SiteEntries:
        """One site's share."""
        own = "site = ? AND kind = 'page'"
        read = list(self._select(f"{own} AND reading IS NOT NULL {_IN_ORDER}", site))
        lost = list(self._select(f"site = ? AND (kind = 'damaged' OR {_IS_REFUSAL}) {_IN_ORDER}", site))
        query = f"SELECT language, count(DISTINCT key) FROM entries WHERE {own} GROUP BY 1 ORDER BY 2 DESC, 1"
        languages = self._db.execute(query, (site,)).fetchall()
        revisits, repeated = [], set()
        for revisit in list(self._select(f"site = ? AND kind = 'revisit' {_IN_ORDER}", site)):
            if (original := self._original(revisit)) is None:
                lost += [revisit] if revisit.media_type in HTML_TYPES else []
            elif original.kind == "page" and page_key(original.url) != page_key(revisit.url):
                repeated.add(page_key(revisit.url))
                if original.reading and original.site == site:
                    read.append(revisit._replace(reading=Reading(original.reading.identities, "", [], [])))
                elif original.reading:
                    revisits.append((revisit, original))
        preferred = "kind = 'page' DESC, kind = 'revisit' DESC, length(key), key, time"
        (first,) = self._select(f"site = ? AND kind NOT IN ('file', 'redirect') ORDER BY {preferred} LIMIT 1", site)
        return SiteEntries(
            site,
            first._replace(reading=None, packed_text=b""),
            [entry._replace(packed_text=b"") for entry in read],
            revisits,
            [entry for entry in lost if entry.kind == "damaged" or not self._has_page_at(entry.url)],
            self._policy_candidates(site, [*read, *(original for _, original in revisits)]),
            sum(count for _, count in languages) + len(repeated),
            next((language for language, _ in languages if language), ""),
        )

    def for_replay(self, site: str | None = None) -> list[Entry]:
        """What a browser may ask for on a site: all of its own, and others' pages, scripts and styles."""
        answered = "kind != 'damaged'"
        if site is None:
            entries = list(self._select(f"{answered} {_IN_ORDER}"))
        else:
            entries = list(self._select(f"site = ? AND {answered} {_IN_ORDER}", site))
            is_text = "media_type NOT LIKE 'image/%' AND media_type NOT LIKE 'video/%' AND media_type NOT LIKE 'font/%'"
            is_near = "archive IN (SELECT archive FROM entries WHERE site = ?1)"
            order = f"ORDER BY kind = 'page', {is_near} DESC LIMIT {MOST_REPLAYED_FROM_OTHERS}"
            entries += self._select(f"site != ?1 AND {answered} AND {is_text} {order}", site)
        resolved = filter(None, map(self._resolved, entries))
        return [
            entry._replace(reading=entry.reading and Reading([], "", [], []), packed_text=b"") for entry in resolved
        ]

    def _policy_candidates(self, site: str, read: Sequence[Entry]) -> list[Entry]:
        links = {(score, url) for entry in read if entry.reading for score, url in entry.reading.policy_links}
        linked = [(score, self._followed(url)) for score, url in sorted(links, reverse=True)[:_MOST_POLICY_CANDIDATES]]
        order = f"ORDER BY policy_rank DESC, length(key), key LIMIT {_MOST_POLICY_CANDIDATES}"
        titled = [(entry.policy_rank, entry) for entry in self._select(f"site = ? AND policy_rank {order}", site)]
        ranked = [entry._replace(policy_rank=score, reading=None) for score, entry in linked + titled if entry]
        ranked.sort(key=lambda entry: (-entry.policy_rank, entry.site != site))
        distinct: dict[str, Entry] = {}
        for entry in ranked:
            distinct.setdefault(page_key(entry.url), entry)
        return list(distinct.values())[:_MOST_POLICY_CANDIDATES]

    def _followed(self, url: str) -> Entry | None:
        """The latest page or file that an address leads to."""
        for _ in range(_MOST_HOPS):
            # wget adds `.html` to the names of pages that have no ending.
            where = "key IN (?1, ?1 || '.html') AND kind NOT IN ('error', 'damaged')"
            entry = next(self._select(f"{where} ORDER BY kind = 'redirect', time DESC LIMIT 1", page_key(url)), None)
            if entry is None or entry.kind != "redirect":
                return entry and self._resolved(entry)
            url = entry.target
        return None

    def _has_page_at(self, url: str) -> bool:
        return any(self._select("key = ? AND kind = 'page' LIMIT 1", page_key(url)))

    def _resolved(self, entry: Entry) -> Entry | None:
        if entry.kind != "revisit":
            return entry
        original = self._original(entry)
        return original and original._replace(site=entry.site, url=entry.url, time=entry.time)

    def _original(self, revisit: Entry) -> Entry | None:
        """The record that has a revisit's body."""
        for column, value in (("record_id", revisit.record_id), ("digest", revisit.digest)):
            # Most crawls have no revisits, and should not pay for these.
            self._db.execute(f"CREATE INDEX IF NOT EXISTS entries_by_{column} ON entries ({column})")
            query = f"{column} = ? AND kind IN ('page', 'file', 'error') {_IN_ORDER} LIMIT 1"
            if value and (found := next(self._select(query, value), None)):
                return found
        same_body = "key = ?1 AND kind IN ('page', 'file') AND (?2 = '' OR digest IN ('', ?2) OR url != ?3)"
        values = (page_key(revisit.target), revisit.digest, revisit.url)
        return next(self._select(f"{same_body} ORDER BY time DESC LIMIT 1", *values), None)

    def _select(self, condition: str, *values: object) -> Iterator[Entry]:
        with closing(self._db.execute(f"SELECT {', '.join(_COLUMNS)} FROM entries WHERE {condition}", values)) as rows:
            for site, url, kind, archive, member, offset, skip, *facts, reading, text in rows:
                place = Place(archive.decode(errors="surrogatepass"), member, offset, skip)
                row = (site, url, kind, place, *facts, reading and Reading(*json.loads(zlib.decompress(reading))), text)
                yield Entry._make(row)


def _row(entry: Entry) -> tuple[Any, ...]:
    site, url, kind, (archive, *place), *facts, reading, text = entry
    stored = reading and zlib.compress(json.dumps(reading).encode(), 1)
    cells = [each.encode(errors="replace").decode() if isinstance(each, str) else each for each in (url, *facts)]
    return site, cells[0], kind, _storable(archive), *place, *cells[1:], stored, text, page_key(url) if site else ""


def _storable(path: str) -> bytes:
    """A file's name need not be Unicode."""
    return path.encode(errors="surrogatepass")
