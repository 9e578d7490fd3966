"""Every format gives the same responses, and damage costs only the record that it is in."""

import base64
import gzip
import hashlib
import json
import zipfile
import zlib
from contextlib import suppress

import brotli
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cosmic_frontends.archive.formats import bodies, reading, warc
from cosmic_frontends.archive.formats.reading import divide, load, read_archive, read_part
from cosmic_frontends.archive.records import Damage, Part, Response, everything
from cosmic_frontends.net import remote_file
from cosmic_lang.diagnostics import CformcError
from tests.support.archives import TIME, by_record, har, json_lines, record, ticked, zipped
from tests.support.sites import Reply, WebServer

PAGES = {f"https://site{number}.example/join": ticked(f"Offers {'né' * number}") for number in range(5)}
RECORDS = [record(url, html) for url, html in PAGES.items()]
URLS = list(PAGES)
PLAIN = b"".join(RECORDS)
FILES = {
    "a.warc": PLAIN,
    "a.warc.gz": by_record(RECORDS),
    "whole.warc.gz": gzip.compress(PLAIN),
    "blocks.warc.gz": by_record(PLAIN[start : start + 700] for start in range(0, len(PLAIN), 700)),
    "padded.warc.gz": by_record(RECORDS) + bytes(600),
    "misnamed.bin": by_record(RECORDS),
    "a.har": har(PAGES),
    "marked.har": b"\xef\xbb\xbf" + har(PAGES),
    "a.har.gz": gzip.compress(har(PAGES)),
    "a.jsonl": json_lines(PAGES),
    "a.jsonl.gz": gzip.compress(json_lines(PAGES)),
}


def sorted_out(records):
    records = list(records)
    read = {each.url: each.body.decode() for each in records if isinstance(each, Response)}
    return read, [each for each in records if isinstance(each, Damage)]


def without(*numbers):
    return {url: html for number, (url, html) in enumerate(PAGES.items()) if number not in numbers}


def assert_whole(path):
    responses = list(read_archive(path))
    assert sorted_out(responses) == (PAGES, [])
    assert {each.time for each in responses} == {TIME}
    for each in responses:
        assert list(load([each.place])) == [each]


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_pages_and_their_places(write, name):
    assert_whole(write(name, FILES[name]))


@pytest.mark.parametrize("compression", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_a_wacz_gives_the_pages_of_all_its_warc_files(tmp_path, compression):
    members = {"archive/1.warc.gz": by_record(RECORDS[:2]), "archive/2.warc": b"".join(RECORDS[2:])}
    assert_whole(zipped(tmp_path / "a.wacz", members | {"pages/pages.jsonl": "{}"}, compression))


@pytest.mark.parametrize("size", [97, 450, 2000])
@pytest.mark.parametrize("name", FILES)
def test_the_parts_of_a_file_have_each_record_once(write, monkeypatch, name, size):
    monkeypatch.setattr(reading, "PART_BYTES", size)
    parts = divide(Part(str(write(name, FILES[name]))))
    assert [each.url for part in parts for each in read_part(part, everything)] == URLS


def chunked(data):
    return b"".join(b"%x\r\n%s\r\n" % (len(each), each) for each in (data[:40], data[40:], b""))


HTML = PAGES[URLS[1]].encode()
RAW_DEFLATE = zlib.compress(HTML, wbits=-15)


@pytest.mark.parametrize(
    ("headers", "body"),
    [
        ({"Content-Encoding": "gzip"}, gzip.compress(HTML)),
        ({"Content-Encoding": "X-GZIP", "Transfer-Encoding": "Chunked"}, chunked(gzip.compress(HTML))),
        ({"Content-Encoding": "deflate"}, zlib.compress(HTML)),
        ({"Content-Encoding": "deflate"}, RAW_DEFLATE),
        ({"Content-Encoding": "br"}, brotli.compress(HTML)),
        ({"Content-Encoding": "zstd"}, bodies.zstd.compress(HTML)),
        ({"Content-Encoding": "gzip, br"}, brotli.compress(gzip.compress(HTML))),
        ({"Transfer-Encoding": "chunked"}, chunked(HTML)[:-2] + b"Expires: 0\r\n\r\n"),
        ({"Content-Encoding": "br", "Transfer-Encoding": "chunked", "Content-Length": "9"}, HTML),
        ({"Content-Encoding": "gzip"}, HTML),
        ({"Content-Encoding": "utf-8"}, HTML),
        ({}, gzip.compress(HTML)),
    ],
    ids=range(12),
)
def test_encodings_are_undone_and_a_stale_header_is_ignored(write, headers, body):
    (response,) = read_archive(write("a.warc", record(URLS[1], body, headers=headers)))
    assert response.body == HTML


SHA1 = "sha1:" + base64.b32encode(hashlib.sha1(b"another").digest()).decode()
DAMAGED = {
    "cut short": record(URLS[1], gzip.compress(HTML)[:-30], headers={"Content-Encoding": "gzip"}),
    "body is cut": record(URLS[1], HTML[:-9], headers={"Content-Length": len(HTML)}),
    "its body is cut short": record(URLS[1], brotli.compress(HTML)[:-9], headers={"Content-Encoding": "br"}),
    "chunks": record(URLS[1], chunked(HTML)[:-60], headers={"Transfer-Encoding": "chunked"}),
    "unknown content encoding": record(URLS[1], RAW_DEFLATE, headers={"Content-Encoding": "lzma"}),
    "the crawler cut it short (length)": record(URLS[1], HTML, fields={"WARC-Truncated": "length"}),
    "digest": record(URLS[1], HTML, fields={"WARC-Block-Digest": SHA1}),
    "length is wrong": RECORDS[1][:-120],
    "its length": RECORDS[1].replace(b"<form>", b"<form class=longer>"),
    "gives no length": RECORDS[1].replace(b"Content-Length: ", b"Content-Length: x"),
    "header is cut short": RECORDS[1][:60],
    "does not begin": RECORDS[1][20:],
}


@pytest.mark.parametrize("reason", DAMAGED)
def test_a_damaged_record_costs_only_itself(write, reason):
    read, (damage,) = sorted_out(read_archive(write("a.warc", b"".join([RECORDS[0], DAMAGED[reason], *RECORDS[2:]]))))
    assert read == without(1)
    assert reason in damage.reason and damage.place.offset == len(RECORDS[0])


@settings(max_examples=150)
@given(st.integers(0, 4), st.floats(0.02, 0.97), st.booleans(), st.sampled_from([150, 10**6]))
def test_a_broken_gzip_member_costs_only_itself(tmp_path_factory, number, share, is_cut, part_size):
    members = [gzip.compress(each, mtime=0) for each in RECORDS]
    at = max(10, int(share * len(members[number])))
    rest = b"" if is_cut else bytes([members[number][at] ^ 0xFF]) + members[number][at + 1 :]
    members[number] = members[number][:at] + rest
    path = tmp_path_factory.getbasetemp() / "broken.warc.gz"
    path.write_bytes(b"".join(members))
    parts = [Part(str(path), start, start + part_size) for start in range(0, path.stat().st_size, part_size)]
    read, damage = sorted_out(each for part in parts for each in read_part(part, everything))
    assert without(number).items() <= read.items() <= PAGES.items()
    assert damage and {each.place.offset for each in damage} == {len(b"".join(members[:number]))}


@pytest.mark.parametrize("name", ["a.warc", "a.warc.gz", "whole.warc.gz", "a.har", "a.jsonl", "a.jsonl.gz"])
def test_a_file_that_is_cut_keeps_what_came_before(write, name):
    read, damage = sorted_out(read_archive(write(name, FILES[name][: -60 if "gz" not in name else -20])))
    assert read.items() >= without(3, 4).items() and URLS[4] not in read and len(damage) == 1


def test_a_wacz_that_is_cut_keeps_its_whole_records(tmp_path):
    path = zipped(tmp_path / "a.wacz", {"archive/data.warc.gz": by_record(RECORDS)})
    path.write_bytes(path.read_bytes()[: len(by_record(RECORDS)) - 50])
    read, damage = sorted_out(read_archive(path))
    assert read == without(4) and "zip file is cut short" in damage[0].reason


@pytest.mark.parametrize("compression", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA])
def test_no_garbled_byte_of_a_wacz_gives_a_traceback_or_another_page(tmp_path, compression):
    path = zipped(tmp_path / "a.wacz", {"archive/données.warc.gz": by_record(RECORDS[:1])}, compression)
    whole, (page, _) = path.read_bytes(), sorted_out(read_archive(path))
    for index in range(len(whole)):
        path.write_bytes(whole[:index] + bytes([whole[index] ^ 0x8F]) + whole[index + 1 :])
        with suppress(CformcError):
            assert sorted_out(read_archive(path))[0] in (page, {})


@pytest.mark.parametrize("coding", ["identity", "gzip", "br", "zstd"])
def test_a_body_past_the_limit_is_refused(write, monkeypatch, coding):
    for module in (bodies, warc):
        monkeypatch.setattr(module, "MAX_BODY_BYTES", 5000)
    pack = {"identity": bytes, "gzip": gzip.compress, "br": brotli.compress, "zstd": bodies.zstd.compress}[coding]
    large = record(URLS[0], pack(b"<p>" * 10**5), headers={"Content-Encoding": coding})
    read, (damage,) = sorted_out(read_archive(write("a.warc", b"".join([large, *RECORDS[1:]]))))
    assert read == without(0) and "larger than" in damage.reason


def test_a_har_s_bodies_may_be_base64_attached_or_left_out(write):
    data = json.loads(har(PAGES))
    contents = [entry["response"]["content"] for entry in data["log"]["entries"]]
    contents[0] |= {"encoding": "base64", "text": base64.b64encode(contents[0]["text"].encode()).decode()}
    contents[1]["_file"] = write("1.html", contents[1].pop("text")).name
    del contents[2]["text"]
    data["log"]["entries"][3] = []
    read, damage = sorted_out(read_archive(write("a.har", json.dumps(data))))
    assert read == without(2, 3)
    assert [each.place.skip for each in damage] == [2, 3] and "without its content" in damage[0].reason


@pytest.mark.parametrize("data", [b"", b"<html>an error page</html>"])
@pytest.mark.parametrize("name", ["a.warc", "a.warc.gz", "a.har", "a.wacz"])
def test_what_only_has_an_archive_s_name_never_passes(cli, write, name, data):
    run = cli("check", write(name, data), "--format", "json")
    assert run.status == 2 and (run.json["errors"] or run.json["not_checked"])


def test_a_download_is_taken_up_where_it_broke_and_a_refusal_is_final(monkeypatch, tmp_path):
    monkeypatch.setattr(remote_file, "FIRST_PAUSE_SECONDS", 0)
    data, asked = FILES["a.warc.gz"], []

    def flaky(handler):
        start = int(handler.headers["Range"][6:-1])
        asked.append(start)
        if len(asked) == 1:
            return Reply(status=503)
        if len(asked) == 2:
            handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(data), data[:500]))
            raise ConnectionError
        return Reply(data[start:], 206, {"Content-Range": f"bytes {start}-{len(data) - 1}/{len(data)}"})

    wacz = zipped(tmp_path / "a.wacz", {"archive/data.warc.gz": data}).read_bytes()
    with WebServer({"/a.warc.gz": flaky, "/a.wacz": Reply(wacz)}) as server:
        assert sorted_out(read_archive(f"{server.url}/a.warc.gz")) == (PAGES, [])
        assert asked == [0, 0, 500]
        assert_whole(f"{server.url}/a.wacz")
        with pytest.raises(CformcError, match="status 404"):
            list(read_archive(f"{server.url}/none.warc.gz"))
        assert server.paths.count("/none.warc.gz") == 1


@pytest.mark.parametrize(("name", "pack"), [("a.har", har), ("a.jsonl", json_lines)])
def test_json_in_utf_16_is_refused_for_that_and_not_as_damaged(write, name, pack):
    with pytest.raises(CformcError, match="is in UTF-16"):
        list(read_archive(write(name, pack(PAGES).decode().encode("utf-16"))))
