import gzip
import io
import json
import lzma
import tarfile
from collections import Counter

import pubmed_parser
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tiny
from lucidvec import UserError
from lucidvec.corpus import shuffle, tally
from lucidvec.corpus.collocations import choose_collocations, count_pairs
from lucidvec.corpus.extract import extract_shard
from lucidvec.corpus.prose import medline_abstracts
from lucidvec.corpus.settings import Collocations, Extraction
from lucidvec.embedding.tokenise import tokenise
from lucidvec.io import markup
from tiny import zipped


def tar(members, mode="w:gz"):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode=mode) as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content := content.encode() if isinstance(content, str) else content)
            archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("text", "plain", "hyphenated"),
    [
        ("BRCA1 rose 25%, IL-6 fell.", "brca1 rose 0 il 0 fell", "brca1 rose 0 il-6 fell"),
        ("Sjögren's, Me\u0301nière", "sjögren s ménière", "sjögren s ménière"),
        ("TNF‐α at 10-20 µg -- Taq™", "tnf α at 0 0 μg taq", "tnf-α at 0 0 μg taq"),
        ("hyper\u00adtension ﬁbrosis a_b pre-", "hypertension fibrosis a b pre", "hypertension fibrosis a b pre"),
    ],
)
def test_tokenisers(text, plain, hyphenated):
    assert (tokenise(text), tokenise(text, "hyphenated")) == (plain.split(), hyphenated.split())


@given(st.text(st.characters(codec="utf-8", max_codepoint=0x24F)), st.sampled_from(["plain", "hyphenated"]))
def test_tokenising_twice_changes_nothing(text, tokeniser):
    tokens = tokenise(text, tokeniser)
    assert tokenise(" ".join(tokens), tokeniser) == tokens


def test_jats_gives_prose_only(cli, file):
    body = """<sec><title>Heading</title><p>Deep <italic>nested <bold>mark</bold>up</italic> in
      E. coli<xref ref-type="bibr">12</xref>,<xref ref-type="bibr">13</xref> and CO<sub>2</sub>.<sup><xref
      ref-type="bibr">4</xref></sup> Before<inline-formula><mml:math><mml:mi>x</mml:mi></mml:math></inline-formula>after
      <list><list-item><p>one</p></list-item><list-item><p>two</p></list-item></list></p>
      <table-wrap><table><tr><td>cell</td></tr></table></table-wrap><fig><caption><p>caption</p></caption></fig>
      <p>See <xref ref-type="fig">Fig. 2</xref> for TNF&alpha;.</p></sec>"""
    prolog = '<!DOCTYPE article PUBLIC "-//NLM//DTD" "http://127.0.0.1:9/absent.dtd">'
    back = "<back><ref-list><p>cited</p></ref-list></back><sub-article><body><p>review</p></body></sub-article>"
    article = tiny.jats(body, "<title>Aim</title><p>An abstract.</p>", prolog).replace(
        "</article>", back + "</article>"
    )
    assert cli("extract", file("a.nxml", article)).splitlines() == [
        "an abstract",
        "deep nested markup in e coli and co2",
        "before after",
        "one",
        "two",
        "see fig 0 for tnfα",
    ]


def test_medline_takes_the_latest_record_and_obeys_deletions(cli, file):
    records = [
        (1, "<AbstractText>Old text.</AbstractText>"),
        (2, "<AbstractText>Deleted.</AbstractText>"),
        (1, '<AbstractText Label="AIM">New <i>text</i></AbstractText><AbstractText Label="END">Done.</AbstractText>'),
    ]
    xml = tiny.medline(records, "<DeleteCitation><PMID>2</PMID></DeleteCitation>")
    assert cli("extract", file("m.xml.gz", gzip.compress(xml.encode()))) == "new text\ndone\n"


def test_medline_records_and_headings_agree_with_pubmed_parser(file):
    heading = '<MeshHeading><DescriptorName UI="D{}" MajorTopicYN="{}">x</DescriptorName></MeshHeading>'
    journal = "<Journal><JournalIssue><PubDate><Year>2000</Year></PubDate></JournalIssue><Title>J</Title></Journal>"
    xml = tiny.medline([(7, "<AbstractText>Plain words.</AbstractText>")]).replace("<Abstract>", journal + "<Abstract>")
    headings = f"<MeshHeadingList>{heading.format(1, 'Y')}{heading.format(2, 'N')}</MeshHeadingList>"
    xml = xml.replace("</Article>", f"</Article>{headings}")
    (theirs,) = pubmed_parser.parse_medline_xml(str(file("m.xml.gz", gzip.compress(xml.encode()))))
    (ours,) = medline_abstracts(io.BytesIO(xml.encode()), "m")
    assert (ours.pmid, ours.paragraphs, ours.major_topics) == (theirs["pmid"], [theirs["abstract"]], ["D1"])
    assert ours.topics == [term.split(":")[0] for term in theirs["mesh_terms"].split("; ")]


TEXTS = ["Null is a word. So is NA.", 'He said "no", twice; really.']


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "\ufeff" + "\r\n\r\n".join(TEXTS)),
        ("A.TXT.xz", lzma.compress("\n".join(TEXTS).encode())),
        ("a.jsonl", "\n".join(json.dumps({"id": 1, "Text": text}) for text in TEXTS)),
        ("a.csv", 'My notes\n\nid;TEXT\n1;Null is a word. So is NA.\n2;"He said ""no"", twice; really."\n'),
        ("a.tar.gz", tar({"../a.txt": TEXTS[0], "b.txt.gz": gzip.compress(TEXTS[1].encode()), "c.pdf": "%PDF"})),
        ("a.zip", zipped({"a.txt": TEXTS[0], "__MACOSX/._a.txt": "\0", "b.tgz": tar({"b.txt": TEXTS[1]})})),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_every_form_of_a_corpus_gives_the_same_sentences(cli, file, tmp_path, name, content):
    path = file(f"in/{name}", content)
    assert cli("extract", path) == cli("extract", path.parent) == "null is a word\nso is na\nhe said no twice really\n"
    assert sorted(tmp_path.rglob("*")) == [path.parent, path]


def test_outside_entities_are_never_loaded(cli, file):
    secret, dtd = file("secret.txt", "leaked"), file("outer.dtd", '<!ENTITY y "leaked">')
    prolog = f'<!DOCTYPE article SYSTEM "{dtd.as_uri()}" [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'
    assert cli("extract", file("a.xml", tiny.jats("<p>Kept &x; &y; text.</p>", prolog=prolog))) == "kept text\n"


GOOD = tiny.jats("<p>Good text.</p>")
MANY = {f"{n}.xml": tiny.jats(f"<p>{tiny.prose(5, n)}</p>") for n in range(30)}
LAUGHS = '<!DOCTYPE article [<!ENTITY e0 "laugh">' + "".join(
    f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12)
)


def test_a_damaged_article_is_counted_listed_and_skipped(file, tmp_path):
    extract_shard(file("a.tar.gz", tar(MANY | {"bad.xml": GOOD[:-4]})), tmp_path / "out", Extraction())
    intake = json.loads((tmp_path / "out/intake.json").read_text())
    assert (intake["documents"], [name[-7:] for name, _ in intake["damaged"]]) == (30, ["bad.xml"])


@pytest.mark.parametrize(
    ("name", "make", "message"),
    [
        ("a.txt", lambda: "", "empty"),
        ("a.txt", lambda: "café".encode("latin-1"), "not UTF-8"),
        ("a.txt", lambda: "text".encode("utf-16"), "UTF-16"),
        ("a.txt.gz", lambda: gzip.compress(tiny.prose(99).encode())[:-20], "cut off"),
        ("a.tar.gz", lambda: tar(MANY)[:-300], "cut.off"),
        ("a.tar", lambda: tar(MANY, "w")[: 10 * 1024 + 100], "cut.off"),
        ("a.zip", lambda: zipped(MANY)[:-99], "cut.off"),
        ("a.xml", lambda: tiny.medline([(1, "")])[:-9], "cut off"),
        ("a.xml", lambda: "<html><p>Hello</p></html>", "neither a JATS"),
        ("a.tgz", lambda: tar({"a.xml": GOOD, "b.xml": "<a", "c.xml": "<a"}), "2 of 3 articles.*max_damaged"),
        ("a.jsonl", lambda: '{"story": "x"}', "no field.*story.*`columns`"),
        ("a.xml", lambda: tiny.jats("<p>" * 300 + "</p>" * 300), "depth"),
        ("a.xml", lambda: tiny.jats("<p>&e12;</p>", prolog=LAUGHS + "]>"), "(?i)entity"),
        ("a.tgz", lambda: tar({"b.tgz": tar({"c.tgz": tar({"d.tgz": tar({"e.txt": "x"})})})}), "nested past"),
        ("a.txt.xz", lambda: lzma.compress((b" " * 9999 + b"\n") * 7000, preset=0), "500 times its size"),
    ],
)
def test_bad_input_is_refused_with_its_cause(cli, file, name, make, message):
    with pytest.raises(UserError, match=message):
        cli("extract", file(name, make()))


def test_a_document_past_the_limit_is_refused(cli, file, monkeypatch):
    monkeypatch.setattr(markup, "MAX_DOCUMENT_BYTES", 2**20)
    with pytest.raises(UserError, match="past the limit"):
        cli("extract", file("a.xml", tiny.jats("<p>word</p>" * 200_000)))


@given(st.sampled_from([("a.xml", GOOD.encode()), ("a.tgz", tar(MANY)), ("a.zip", zipped(MANY))]), st.data())
def test_a_garbled_file_is_read_or_refused(cli, file, sample, data):
    name, content = sample
    at = data.draw(st.integers(0, len(content)))
    try:
        lines = cli("extract", file(name, content[:at] + data.draw(st.binary(max_size=4)) + content[at + 3 :]))
    except UserError as error:
        assert name in str(error)
    else:
        assert lines.endswith("\n")


def test_shuffling_keeps_every_sentence_and_depends_on_the_seed_alone(tmp_path, monkeypatch):
    lines = tiny.sentences(2000)
    roomy = list(shuffle.shuffled(lines, "1", tmp_path, 100))
    monkeypatch.setattr(shuffle, "SORTED_BYTES_PER_MB", 30)
    assert list(shuffle.shuffled(lines, "1", tmp_path, 100)) == roomy != lines
    assert sorted(roomy) == sorted(lines)
    assert list(shuffle.shuffled(lines, "2", tmp_path, 100)) != roomy


def test_a_tally_that_spills_equals_a_counter(tmp_path, monkeypatch):
    monkeypatch.setattr(tally, "ENTRIES_PER_MB", 40)
    batches = [line.split() for line in tiny.sentences(300)]
    tally.tally(batches, tmp_path / "t", 1)
    assert dict(tally.merged([tmp_path / "t"])) == Counter(word for batch in batches for word in batch)


def test_collocations_are_joined(file, tmp_path):
    lines = [line + " colorectal cancer of the" * (n % 10 == 0) for n, line in enumerate(tiny.sentences(1000))]
    extract_shard(file("a.txt", "\n".join(lines)), extract := tmp_path / "extract", Extraction())
    count_pairs([extract], tmp_path / "pairs", 0, 1, 500)
    choose_collocations([tmp_path / "pairs"], tmp_path / "chosen", Collocations())
    shuffle.shuffle_shard([extract], [tmp_path / "chosen"], tmp_path / "shard", 1, 0, 1, 500)
    counts = dict(tally.merged([tmp_path / "shard/counts.tsv"]))
    assert {word: count for word, count in counts.items() if "_" in word} == {"colorectal_cancer": 100}
