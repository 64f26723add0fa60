"""The files that PubMed saves. The records here are invented."""

import gzip

import pytest

from lucidvec import UserError

TAGGED = """
PMID- 101
OWN - NLM
DP  - 2020 Nov 16
TI  - A title that runs
      over two lines.
AB  - AIM: To treat the dry eyes of
      patients. RESULTS: They eased.
CI  - Copyright 2020 Someone.
FAU - Doe, Jane
AD  - Department of Eyes,
      Town.
PMC - PMC7
MH  - Humans

PMID- 102
TI  - Second title.
OAB - Publisher: Un texte.
OABL- fre
OAB - An indexer wrote this.
OABL- eng

PMID- 103
TI  - Third title.
AB  -
OAB - Publisher: Abstract available from the publisher.
"""
RIS = """TY  - JOUR
AU  - Doe, Jane
T1  - A title that runs over two lines.
AB  - AIM: To treat the dry eyes of patients.
RESULTS: They eased.
ER  -

TY  - JOUR
TI  - Second title.
N2  - An indexer wrote this.
ER  -
TY  - BOOK
TI  - Third title.
ER  -
"""
ABSTRACT_TEXT = """1. J Eyes (Engl). 2020 Nov 16;87(6):680-8. doi: 10.1000/x. Epub 2020
Jun 1.

A title that runs
over two lines.

[Article in French]

Doe J(1), van den Berg R(1).

Author information:
(1)Department of Eyes, Town.

Comment in
    J Eyes. 2021;88(1):1.

AIM: To treat the dry eyes of
patients.
RESULTS: They eased.

Publisher: Un texte.

Copyright © 2020 Someone.

DOI: 10.1000/x
PMCID: PMC7
PMID: 101 [Indexed for MEDLINE]

Conflict of interest statement: The authors have none.


2. Second title.

Roe R.

In: A Book [Internet]. Town (FL): Publisher; 2023 Jan.

An indexer wrote this.

PMID: 102


3. J Ears. 1999;1:2.

Third title.

[No authors listed]

PMID: 103
"""
SENTENCES = [
    "a title that runs over two lines",
    "to treat the dry eyes of patients",
    "they eased",
    "second title",
    "an indexer wrote this",
    "third title",
]
FROM_PMC = TAGGED.replace("PMC - PMC7\n", "").replace("PMID- ", "PMC - PMC1\nPMID- ")
EXPORTS = {
    "pubmed.txt": TAGGED,
    "pubmed.nbib": TAGGED,
    "pubmed.nbib.gz": gzip.compress(TAGGED.encode()),
    "windows.txt": "\ufeff" + TAGGED.replace("\n", "\r\n"),
    "word-processor.txt": TAGGED.replace("- ", "–\xa0"),
    "joined-with-repeats.txt": TAGGED + "\ufeff" + TAGGED.lstrip(),
    "pmc.txt": FROM_PMC,
    "pmc-then-pubmed.txt": FROM_PMC.replace("PMC - PMC1\nPMID- 103", "PMID- 103"),
    "citations.ris": RIS,
    "ris.txt": RIS,
    "abstract.txt": ABSTRACT_TEXT,
    "abstract-windows.txt": "\ufeff" + ABSTRACT_TEXT.replace("\n", "\r\n"),
    "abstract-cut-off.txt": ABSTRACT_TEXT.removesuffix("PMID: 103\n"),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_gives_titles_and_abstracts_alone(cli, file, name):
    path = file(f"in/{name}", EXPORTS[name])
    assert cli("extract", path).splitlines() == SENTENCES
    assert cli("extract", path.parent).splitlines() == SENTENCES


def test_the_csv_export_gives_titles_unless_columns_are_named(cli, file):
    path = file("a.csv", 'PMID,Title,Authors,Citation\n101,First title.,"Doe J, Roe R.",J Eyes. 2020\n')
    assert cli("extract", path) == "first title\n"
    assert cli("extract", path, "--set", "columns=Authors") == "doe j roe r\n"


@pytest.mark.parametrize(
    "content",
    ["30000101\n30000102\n", "1: Doe J. A title. J Eyes. 2020;87(6):680. doi:\n10.1000/x. PMID: 101; PMCID: PMC7.\n"],
    ids=["PMIDs", "summary"],
)
def test_an_export_with_no_abstracts_is_refused_or_left_out_of_a_folder(cli, file, content):
    path = file("in/list.txt", content)
    with pytest.raises(UserError, match=r"list\.txt .* no abstracts.* format 'PubMed'"):
        cli("extract", path)
    file("in/notes.txt", "Some prose.")
    assert cli("extract", path.parent) == "some prose\n"


@pytest.mark.parametrize(
    "content",
    [
        f"My notes on a paper.\n\n{TAGGED}",
        "PMID- 101 is my notes on a paper.\nIt is good.",
        "1. My notes on a paper.\n\nIt is good.\n\nRead it again.\n\nPMID: 101\n",
    ],
    ids=["quotes a record", "opens with a tag", "numbered"],
)
def test_prose_that_mentions_a_record_stays_prose(cli, file, content):
    assert "my notes on a paper" in cli("extract", file("a.txt", content))


@pytest.mark.parametrize(
    ("content", "message"),
    [("Just prose.", "no tagged lines"), (TAGGED.encode("utf-16"), "UTF-16")],
    ids=["prose", "UTF-16"],
)
def test_an_nbib_that_cannot_be_read_is_refused_even_in_a_folder(cli, file, content, message):
    with pytest.raises(UserError, match=message):
        cli("extract", file("in/a.nbib", content).parent)
