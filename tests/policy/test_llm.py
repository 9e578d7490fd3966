import sys

import numpy as np
import pytest

from cformc.model.settings import Settings
from cformc.pipeline.flows.flows import claims_of, flows_of
from cformc.pipeline.inputs import policies as loading
from cformc.pipeline.inputs.policies import read_policy
from cosmic_frontends.llm import ModelError
from cosmic_frontends.policy.knowledge.typology import Kind
from cosmic_frontends.policy.llm import embedding, prompts
from cosmic_frontends.policy.llm.method import LlmMethod
from cosmic_frontends.policy.llm.retrieval import Retriever
from cosmic_frontends.taxonomy import Taxonomy
from cosmic_lang.cform.tree import Consent, Flow, Party
from cosmic_lang.diagnostics import CformcError
from tests.support.model_server import ModelServer, refusal, status
from tests.support.policies import read

POLICY = """<p>Acme Ltd runs this site.</p><p>We pass your Email Address to the mailroom, to send you offers.</p>
<p>This rests on your consent.</p>"""


class LetterCounts:
    """Stands in for the embedding model: texts are alike if their letters are."""

    def embed(self, texts):
        counts = np.array([[text.lower().count(letter) + 0.01 for letter in "abcdefghilmnoprstu"] for text in texts])
        return counts / np.linalg.norm(counts, axis=1, keepdims=True)


def script(**changed):
    flow = {"sender": "We", "data": "email address", "receiver": "the mailroom", "denied": False}
    answers = {
        "ControllerName": {"name": "acme ltd"},
        "ConsentPurposes": {"purposes": [{"quote": "send you offers", "category": "marketing"}]},
        "StatedFlows": {"flows": [flow]},
        "Category": {"choices": ["contact"]},
        "Consumer": {"choices": ["third"]},
        "Purpose": {"choices": ["marketing"]},
        "Method": {"choices": ["active"]},
    } | changed

    def answer(request):
        if request.reply == "Relevance":
            return {
                "relevant": ("mailroom" if request.instructions.startswith(prompts.SCREENING) else "consent")
                in request.data
            }
        return answers[request.reply]

    return answer


def run(server, categories=("service", "terms", "marketing", "sharing")):
    method = LlmMethod(server.client(retries=0), LetterCounts(), Taxonomy(categories, frozenset(), (), ()))
    return read(POLICY, method=method), [problem.code for problem in method.take_problems("policy.html")]


def test_the_chain_of_agents():
    with ModelServer(script()) as server:
        policy, problems = run(server)
    assert (policy.controllers[0].name, problems) == ("Acme Ltd", [])
    assert policy.passages[1].claims == [
        Consent("marketing", "send you offers"),
        Flow("contact", "email address", Party("first", "we"), Party("third", "mailroom"), ["marketing"], "active"),
    ]
    asked = {request.reply: request.data for request in server.requests}
    assert [request.reply for request in server.requests].count("StatedFlows") == 1
    assert "\ncontact: What is needed" in asked["Category"]
    assert "Acme Ltd runs" in asked["Method"] and "This rests on" in asked["Method"]
    assert not any("mailroom" in request.instructions for request in server.requests)


def test_a_packs_own_category_is_offered_and_accepted():
    reply = {"purposes": [{"quote": "send you offers", "category": "lobbying"}]}
    with ModelServer(script(ConsentPurposes=reply)) as server:
        policy, problems = run(server, ("service", "lobbying"))
    assert (policy.passages[1].claims[0], problems) == (Consent("lobbying", "send you offers"), [])
    assert any("sensitive data), lobbying." in request.instructions for request in server.requests)


def test_what_is_not_in_the_text_is_left_out():
    invented = script(
        ControllerName={"name": "Globex"},
        ConsentPurposes={"purposes": [{"quote": "sell your soul", "category": "sharing"}]},
        StatedFlows={"flows": [{"sender": None, "data": "shoe size", "receiver": None, "denied": False}]},
    )
    with ModelServer(invented) as server:
        policy, problems = run(server)
    assert (policy.controllers, claims_of(policy, Consent), flows_of(policy)) == ([], [], [])
    assert problems == ["unverified-quote"]


def test_an_invented_receiver_makes_the_flow_incomplete():
    flow = {"sender": "we", "data": "email address", "receiver": "data brokers", "denied": False}
    with ModelServer(script(StatedFlows={"flows": [flow]})) as server:
        policy, problems = run(server)
    assert (flows_of(policy)[0].flow.receiver.party, problems) == ("unknown", ["unverified-quote"])


def test_dropped_quotes_are_counted_wherever_a_policy_is_read(monkeypatch, caplog):
    with ModelServer(script(ControllerName={"name": "Globex"})) as server:
        monkeypatch.setattr(loading, "model_client", lambda settings: server.client())
        monkeypatch.setattr(embedding, "OnnxEmbedder", lambda folder: LetterCounts())
        read_policy([("policy.html", POLICY.encode())], Settings(annotator="llm"))
    assert "not in the policy, and were left out: 1" in caplog.text


def test_the_llm_method_names_the_extra_that_it_lacks(monkeypatch):
    monkeypatch.setattr(loading, "model_client", lambda settings: None)
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    with pytest.raises(CformcError, match="`embeddings` extra") as raised:
        read_policy([("policy.html", POLICY.encode())], Settings(annotator="llm"))
    assert "[embeddings]" in raised.value.diagnostics[0].help


def test_one_bad_reply_keeps_the_rest_and_says_so():
    with ModelServer(script(StatedFlows=refusal())) as server:
        policy, problems = run(server)
    assert (len(claims_of(policy, Consent)), problems) == (1, ["policy-partly-read"])


def test_no_verdict_rests_on_a_policy_that_was_read_in_part(monkeypatch):
    with ModelServer(script(StatedFlows=refusal())) as server:
        monkeypatch.setattr(loading, "model_client", lambda settings: server.client())
        monkeypatch.setattr(embedding, "OnnxEmbedder", lambda folder: LetterCounts())
        with pytest.raises(CformcError, match="only in part"):
            read_policy([("policy.html", POLICY.encode())], Settings(annotator="llm"))


def test_a_refused_key_ends_the_run():
    with ModelServer([status(401)]) as server, pytest.raises(ModelError):
        run(server)


@pytest.mark.parametrize(
    ("likeness", "retrieved"),
    [((0.7, 0.9, 0.8), ["b", "c"]), ((0.7, 0.2, 0.5), ["a"]), ((0.1, 0.2, 0.5), ["c"])],
)
def test_retrieval_takes_the_top_two_above_the_threshold_or_else_the_best(likeness, retrieved):
    cosines = {"query": 1.0} | {f"{name}: ": value for name, value in zip("abc", likeness, strict=True)}

    class Angles:
        def embed(self, texts):
            return np.array([[cosines[text], (1 - cosines[text] ** 2) ** 0.5] for text in texts])

    typology = {name: Kind(name, "", (), ()) for name in "abc"}
    assert [kind.name for kind in Retriever(Angles()).contexts("query", typology)] == retrieved


def test_a_folder_without_a_model(tmp_path):
    with pytest.raises(CformcError, match="holds no embedding model"):
        embedding.OnnxEmbedder(tmp_path)
    for name in ("model.onnx", "tokenizer.json"):
        (tmp_path / name).write_text("{}")
    with pytest.raises(CformcError, match="is damaged"):
        embedding.OnnxEmbedder(tmp_path)


def test_a_model_that_cannot_be_fetched(monkeypatch):
    def offline(*arguments, **options):
        raise OSError("no route")

    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *arguments: None)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)
    with pytest.raises(CformcError, match=r"cannot download .*: no route"):
        embedding.OnnxEmbedder()
