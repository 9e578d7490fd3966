import networkx as nx
import pytest

from cformc.pipeline.flows.declared import compare
from cformc.pipeline.flows.graph import centrality, flow_graph
from cformc.pipeline.flows.statistics import FIRST_PARTY, THIRD_PARTY, TOTALS, risk_scores, statistics
from cformc.pipeline.flows.summary import summarise
from cformc.pipeline.inputs.declared import read_declared
from cformc.reports.flow_graph import as_graphml
from cosmic_frontends.policy.knowledge.typology import load_typologies
from cosmic_lang.cform.tree import Flow, Party, Passage, Policy
from cosmic_lang.diagnostics import CformcError

YOU, WE, ADS = Party("user", "you"), Party("first", "we"), Party("third", "advertisers")
FLOWS = [
    Flow("contact", "email address", YOU, WE, ["marketing"]),
    Flow("contact", "email address", YOU, WE, ["basic_service"]),
    Flow("contact", "name", YOU, WE, ["marketing"]),
    Flow("location", "GPS position", WE, ADS, ["advertising"]),
    Flow("device", "browser type", Party("unknown", "unknown"), WE, ["analytics"]),
    Flow("health", "heart rate", YOU, WE, denied=True),
]
POLICY = Policy("acme", [Passage("p1", "The <evidence> \x0b& more.", list(FLOWS))])

# Tables 10 and 11 of the LADFA paper. The columns of Table 10 are FIRST_PARTY, THIRD_PARTY and TOTALS.
TABLE_10 = {
    "Audi": (0.17, 0.04, 0.00, 0.11, 0.36, 0.20, 0.21, 0.66, 0.13),
    "Ford": (0.19, 0.11, 0.11, 0.36, 0.08, 0.06, 0.41, 0.51, 0.08),
    "Honda": (0.38, 0.01, 0.13, 0.30, 0.05, 0.01, 0.52, 0.36, 0.12),
    "Hyundai": (0.20, 0.25, 0.00, 0.14, 0.35, 0.00, 0.45, 0.49, 0.06),
    "Kia": (0.37, 0.02, 0.00, 0.08, 0.54, 0.00, 0.38, 0.62, 0.00),
    "Lexus": (0.22, 0.00, 0.00, 0.76, 0.00, 0.00, 0.22, 0.76, 0.02),
    "Nissan": (0.33, 0.01, 0.11, 0.26, 0.24, 0.01, 0.45, 0.51, 0.04),
    "Polestar": (0.025, 0.15, 0.10, 0.15, 0.125, 0.00, 0.28, 0.28, 0.45),
    "Renault": (0.50, 0.00, 0.00, 0.00, 0.00, 0.00, 0.50, 0.00, 0.50),
    "Vauxhall": (0.31, 0.10, 0.10, 0.41, 0.01, 0.03, 0.54, 0.45, 0.01),
}
TABLE_11 = {
    "first_party": (0.20, 0.52, 0.59, 0.49, 0.33, 0.19, 0.51, 0.41, 0.43, 0.50),
    "third_party": (0.54, 0.31, 0.24, 0.33, 0.44, 0.38, 0.32, 0.17, 0.00, 0.25),
    "overall": (0.54, 0.49, 0.47, 0.48, 0.47, 0.51, 0.47, 0.61, 0.58, 0.49),
}


def test_the_risk_scores_of_the_paper():
    shares = [dict(zip((*FIRST_PARTY, *THIRD_PARTY, *TOTALS), row, strict=True)) for row in TABLE_10.values()]
    scores = dict(zip(TABLE_10, risk_scores(shares), strict=True))
    differing = {
        (maker, name): scores[maker][name]
        for name, printed in TABLE_11.items()
        for maker, value in zip(TABLE_10, printed, strict=True)
        if abs(scores[maker][name] - value) > 0.013
    }
    # In these three of the 30 cells, the paper disagrees with its own inputs.
    expected = {("Vauxhall", "first_party"): 0.587, ("Vauxhall", "overall"): 0.441, ("Honda", "third_party"): 0.197}
    assert differing == pytest.approx(expected, abs=0.001)


def test_risk_needs_another_policy_with_flows():
    assert [one["risk"] for one in summarise([("a", POLICY), ("b", Policy("empty"))])] == [None, None]
    assert summarise([("a", POLICY), ("b", POLICY)])[0]["risk"]["overall"] == 1


def test_statistics_count_each_flow_once_and_no_denial():
    counted = statistics(POLICY, flow_graph(POLICY))
    assert (counted["flows"], counted["edges"]) == (4, 8)
    assert counted["nodes"] == {"user": 1, "first": 1, "third": 1, "unknown": 1, "data": 4}
    assert {name: share for name, share in counted["shares"].items() if share} == {
        "user_to_first": 0.5,
        "first_to_third": 0.25,
        "first_party": 0.5,
        "third_party": 0.25,
        "incomplete": 0.25,
    }
    assert counted["data_types_by_category"] == {"contact": 2, "device": 1, "location": 1}
    assert counted["purposes_by_category"]["contact"] == {"basic_service": 1, "marketing": 2}


def test_centrality():
    top = {measure: nodes[0] for measure, nodes in centrality(flow_graph(POLICY)).items()}
    # Of eight nodes, "we" touches four, and lies between the five before it and the two after it.
    assert top["degree"] == {"name": "we", "kind": "first", "score": round(4 / 7, 4)}
    assert top["betweenness"] == {"name": "we", "kind": "first", "score": round(5 * 2 / (7 * 6), 4)}
    assert top["closeness"]["score"] == round(5 / 7 * 5 / 7, 4)


def test_graphml_reads_back():
    graph = nx.parse_graphml(as_graphml([POLICY, POLICY]))
    assert (len(graph), graph.number_of_edges()) == (16, 16)
    assert {"purposes": "advertising", "methods": "unspecified", "evidence": "The <evidence> \ufffd& more."} in [
        values for *_, values in graph.edges(data=True)
    ]


def test_comparison_with_a_declared_list():
    assert compare(POLICY, ["E-mail addresses", "Phone number", "Heart rate", "Location"], load_typologies().data) == {
        "both": {"E-mail addresses": ["email address"], "Location": ["GPS position"]},
        "same_category": {"Phone number": ["email address", "name"]},
        "only_declared": ["Heart rate"],
        "only_in_policy": {"device": ["browser type"]},
    }


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.txt", "# From the store\n- Name\n\nEmail address\nName\n"),
        ("list.json", '["Name", "Email address"]'),
        ("list.csv", 'Store label;\nData type;Shared\nName;yes\n"Email address";no\n'),
        ("list.txt", "```\n\tName\n\tEmail address\n```\n"),
        ("list.csv", 'Purpose,Data type\nAccount,Name\n"News, offers","Email\naddress"\n'),
        ("list.csv", "Données;Partagé\nData type;Shared\nName;déjà\nEmail address;no\n".encode("cp1252")),
    ],
)
def test_declared_lists(write, name, text):
    assert read_declared(write(name, text)) == ["Name", "Email address"]


@pytest.mark.parametrize("text", ["[1]", '{"a": 1}', "[oops", '// the label\n["Name"]'])
def test_a_bad_declared_list(write, text):
    with pytest.raises(CformcError, match="not a list of data types"):
        read_declared(write("list.json", text))
