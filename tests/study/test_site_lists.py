from pathlib import Path

import pytest

from cformc.commands.study.lists.sites import read_sites
from cosmic_lang.diagnostics import CformcError

PLAIN = [("a.example", ()), ("b.example", ())]
CATEGORISED = [("a.example", ("Cafés",)), ("b.example", ("News",))]


def unranked(found):
    return [(entry.address, entry.categories) for entry in found.entries]


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "sites.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_sites(path)

    return read


@pytest.mark.parametrize(
    "content",
    [
        "a.example\nb.example",
        "\n  A.Example  \r\n\r\n# a comment\r\nb.example.\r\n",
        "1,a.example\n2,b.example\n",
        "rank,domain\n1,a.example\n2,b.example\n",
        "1 a.example\n2 b.example\n",
        "a.example  # the first\nb.example\n",
        "a.example,\nb.example,\n",
        '"a.example"\n<b.example>\n',
        "a.example\nwww.a.example\nhttps://a.example/\nb.example\na.example/\n",
        "domain,notes\na.example,call them\nb.example,call them\n",
        "1,a.example\nb.example\n",
        "#N/A,a.example\n#2,b.example\n#3 is gone,c.example\n",
        "```\n1E+00,a.example\n2E+00,b.example\n```\n",
        "a.example, b.example\n",
    ],
)
def test_lists_without_categories(read, content):
    found = read(content)
    assert (unranked(found), found.problems) == (PLAIN, [])


@pytest.mark.parametrize(
    "content",
    [
        "url,category\na.example,Cafés\nb.example,News\n",
        "\ufeffCategory;Website\r\nCafés;a.example\r\n;\r\nNews;b.example\r\n",
        "Sites for 2026;;\n\nRang;Webseite;Kategorie\n1;a.example;Cafés\n2;b.example;News\n".encode("cp1252"),
        "domain\tcategory\na.example\tCafés\nb.example\tNews\n".encode("utf-16"),
        "sep=|\nsite|sector\na.example|Cafés\nb.example|News\n",
        "1,a.example,Cafés\n2,b.example,News\n",
        "#,Category id,Domain,Category\n1,7,a.example,Cafés\n2,8,b.example,News\n",
        'notes,url,category\n"two\nlines, and a comma",a.example,Cafés\n,b.example,News\n',
        'url,category,notes\na.example,Cafés,"never closed\nb.example,News,\n',
        "Name,URL,Category\nBooking.example,a.example,Cafés\nHotels.example,b.example,News\n",
        "url,category\na.example,Cafés\nurl,category\nb.example,News\n",
        "url, category\na.example, Cafe\u0301s\nb.example\u200b, News\n",
    ],
)
def test_spreadsheets(read, content):
    found = read(content)
    assert (unranked(found), found.problems) == (CATEGORISED, [])


def test_a_site_is_in_every_category_that_it_is_listed_under(read):
    found = read('url,category\na.example,News\nwww.a.example,"Food, Drink; news"\nb.example,N/A\n')
    assert unranked(found) == [("a.example", ("Food, Drink", "News")), ("b.example", ())]
    assert found.repeated == 1


@pytest.mark.parametrize(
    "content",
    [
        "policy url,url\nhttps://a.example/privacy,a.example\n",
        "* a.example\n",
        "| site |\n|:---|\n| a.example |\n",
        "Company,Page\nAardvark Ltd,a.example\n",
    ],
)
def test_what_stands_beside_the_addresses_is_not_mistaken(read, content):
    found = read(content)
    assert (unranked(found), found.problems) == ([("a.example", ())], [])


def test_addresses_keep_what_matters(read):
    found = read("http://a.example/en?ids=1,2\nbücher.example\n127.0.0.1:8001\n127.0.0.1:8002\n")
    addresses = ["http://a.example/en?ids=1,2", "xn--bcher-kva.example", "127.0.0.1:8001", "127.0.0.1:8002"]
    assert [entry.address for entry in found.entries] == addresses


@pytest.mark.parametrize(
    "row",
    ["not a site", "ftp://c.example", "file:///etc/hosts", "me@c.example", "https://", "c", "1.5", "c.example:99999"],
)
def test_a_bad_row_is_reported_by_its_line_and_the_rest_go_on(read, row):
    found = read(f"a.example\n\n{row}\nb.example\n")
    assert unranked(found) == PLAIN
    assert [(problem.code, problem.line) for problem in found.problems] == [("bad-row", 3)]


def test_a_login_is_refused_and_not_repeated(read):
    (problem,) = read("a.example\nhttps://me:secret@c.example/\n").problems
    assert "secret" not in problem.message
    assert "secret" not in problem.labels[0].source.text


def test_a_title_without_a_header_is_only_a_warning(read):
    found = read("Top ten\na.example\nb.example\n")
    assert unranked(found) == PLAIN
    assert [(problem.severity, problem.line) for problem in found.problems] == [("warning", 1)]


@pytest.mark.parametrize(
    ("content", "code"), [("", "no-sites"), ("url,category\n", "no-sites"), (b"PK\x03\x04\0\0", "binary-file")]
)
def test_what_is_no_list(read, content, code):
    with pytest.raises(CformcError) as raised:
        read(content)
    assert raised.value.diagnostics[0].code == code


def test_the_example():
    found = read_sites(Path(__file__).parents[2] / "examples" / "sites.csv")
    assert (len(found.entries), found.problems) == (4, [])
    assert unranked(found)[2] == ("example.net", ("News", "Travel"))


@pytest.mark.parametrize("header", ["", "rank;domain\n"])
def test_ranks_as_r_and_spreadsheets_write_them(read, header):
    found = read(f"{header}1e+05;a.example\n1,5E+03;b.example\n")
    assert [(entry.address, entry.rank) for entry in found.entries] == [("b.example", 1500), ("a.example", 100_000)]
    assert found.problems == []
