"""The text of JATS and MEDLINE XML, by either reader."""

import gzip
import io
import sys
import tracemalloc

import pytest

import tiny
from lucidvec import UserError
from lucidvec.corpus.prose import medline_abstracts
from lucidvec.io import markup

THEIR_READER = ("--set", "reader=pubmed-parser")


@pytest.fixture(params=["lucidvec", "pubmed-parser"])
def reader(request):
    """The flags that choose each reader in turn."""
    if request.param == "pubmed-parser":
        pytest.importorskip("pubmed_parser")
    return "--set", f"reader={request.param}"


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


def test_medline_takes_the_latest_record_and_obeys_deletions(cli, file, reader):
    records = [
        (1, "<AbstractText>Old text.</AbstractText>"),
        (2, "<AbstractText>Deleted.</AbstractText>"),
        (1, "<AbstractText>New <i>text</i></AbstractText><AbstractText>Done.</AbstractText>"),
    ]
    xml = tiny.medline(records, "<DeleteCitation><PMID>2</PMID></DeleteCitation>")
    assert cli("extract", file("m.xml.gz", gzip.compress(xml.encode())), *reader) == "new text\ndone\n"


def test_medline_records_and_headings_agree_with_pubmed_parser(file):
    pubmed_parser = pytest.importorskip("pubmed_parser")
    heading = '<MeshHeading><DescriptorName UI="D{}" MajorTopicYN="{}">x</DescriptorName></MeshHeading>'
    journal = "<Journal><JournalIssue><PubDate><Year>2000</Year></PubDate></JournalIssue><Title>J</Title></Journal>"
    xml = tiny.medline([(7, "<AbstractText>Plain words.</AbstractText>")]).replace("<Abstract>", journal + "<Abstract>")
    headings = f"<MeshHeadingList>{heading.format(1, 'Y')}{heading.format(2, 'N')}</MeshHeadingList>"
    xml = xml.replace("</Article>", f"</Article>{headings}")
    (theirs,) = pubmed_parser.parse_medline_xml(str(file("m.xml.gz", gzip.compress(xml.encode()))))
    (ours,) = medline_abstracts(io.BytesIO(xml.encode()), "m")
    assert (ours.pmid, ours.paragraphs, ours.major_topics) == (theirs["pmid"], [theirs["abstract"]], ["D1"])
    assert ours.topics == [term.split(":")[0] for term in theirs["mesh_terms"].split("; ")]


def other_abstract(text, language):
    return f'<OtherAbstract Type="PIP" Language="{language}"><AbstractText>{text}</AbstractText></OtherAbstract>'


@pytest.mark.parametrize(
    ("own", "others", "expected"),
    [
        ("", other_abstract("Texte.", "fre") + other_abstract("English.", "eng"), ["english"]),
        ("<Abstract><AbstractText/></Abstract>", other_abstract("English.", "eng"), ["english"]),
        ("<Abstract><AbstractText>Own.</AbstractText></Abstract>", other_abstract("Second.", "eng"), ["own"]),
        ("", other_abstract("Texte.", "fre"), []),
        ("", other_abstract("Abstract available from the publisher.", "eng"), []),
    ],
    ids=["only other", "empty own", "both", "French", "placeholder"],
)
def test_an_english_other_abstract_serves_where_there_is_no_abstract(cli, file, reader, own, others, expected):
    citation = f"<MedlineCitation><PMID>2</PMID><Article>{own}</Article>{others}</MedlineCitation>"
    xml = tiny.medline([(1, "<AbstractText>First.</AbstractText>")], f"<PubmedArticle>{citation}</PubmedArticle>")
    assert cli("extract", file("m.xml", xml), *reader).splitlines() == ["first", *expected]


@pytest.mark.parametrize(
    "wrapper",
    ["{}", "<pmc-articleset>{}</pmc-articleset>", '<OAI-PMH xmlns="urn:jats"><record>{}</record></OAI-PMH>'],
    ids=["article", "set", "namespace"],
)
def test_both_readers_take_jats_with_entities_and_no_metadata(cli, file, reader, wrapper):
    article = tiny.jats("<p>TNF&alpha;\nrose.</p>", "<p>An abstract.</p>").removeprefix('<?xml version="1.0"?>')
    xml = '<!DOCTYPE article SYSTEM "absent.dtd">' + wrapper.format(article)
    assert cli("extract", file("a.xml", xml), *reader) == "an abstract\ntnfα rose\n"


def test_pubmed_parser_differs_as_the_manual_says(cli, file):
    pytest.importorskip("pubmed_parser")
    body = """<p>It eases asthma<xref ref-type="bibr">12</xref> in <italic>most <bold>young</bold></italic> men.</p>
      <fig><caption><p>A caption.</p></caption></fig>"""
    review = "<sub-article><body><p>A review.</p></body></sub-article></article>"
    article = file("a.xml", tiny.jats(body, "<title>Aim</title>").replace("</article>", review))
    assert cli("extract", article) == "it eases asthma in most young men\n"
    assert cli("extract", article, *THEIR_READER) == "aim\nit eases asthma12 in most men\na caption\na review\n"
    sections = '<AbstractText Label="AIM">To treat.</AbstractText><AbstractText Label="END">It eased.</AbstractText>'
    medline = file("m.xml", tiny.medline([(1, sections)]))
    assert cli("extract", medline) == "to treat\nit eased\n"
    assert cli("extract", medline, *THEIR_READER) == "aim\nto treat\nend\nit eased\n"


def test_without_pubmed_parser_only_that_reader_is_refused(cli, file, monkeypatch):
    monkeypatch.setitem(sys.modules, "pubmed_parser", None)
    for xml in (tiny.jats("<p>Text.</p>"), tiny.medline([(1, "<AbstractText>Text.</AbstractText>")])):
        assert cli("extract", file("a.xml", xml)) == "text\n"
        with pytest.raises(UserError, match=r"`reader: pubmed-parser` needs.*`pubmed-parser` extra"):
            cli("extract", file("a.xml", xml), *THEIR_READER)


def many_records(count):
    """MEDLINE XML in which, as in PubMed's, each citation has data beside it."""
    xml = tiny.medline((pmid, f"<AbstractText>{'word ' * 100}</AbstractText>") for pmid in range(count))
    return io.BytesIO(xml.replace("</PubmedArticle>", "<PubmedData><a/></PubmedData></PubmedArticle>").encode())


def test_the_tree_of_a_medline_file_does_not_grow():
    def largest_tree(count):
        records = markup.records(many_records(count), "m", "MedlineCitation")
        return max(record.xpath("count(//*)") for record in records)

    assert largest_tree(3000) < 1.3 * largest_tree(300)


def test_medline_abstracts_do_not_gather_in_memory():
    def peak_bytes(count):
        stream = many_records(count)
        tracemalloc.start()
        try:
            assert sum(1 for _ in medline_abstracts(stream, "m")) == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak_bytes(1000) < 1.3 * peak_bytes(250)
