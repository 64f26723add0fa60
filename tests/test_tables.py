import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook

from lucidvec import UserError
from lucidvec.settings import Layout
from lucidvec.tables import read_categories, read_labelled_texts, read_pairs, read_phrases, write_table

PAIRS = [("null", "nan", 1.5), ("NA", "ménière disease", 7.25), ("heart", "lung", 3.0)]
CLEAN = "null\tnan\t1.5\nNA\tménière disease\t7.25\nheart\tlung\t3\n"


def workbook(*sheets):
    book = Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


FORMS = {
    "bare.txt": CLEAN,
    "bom-crlf.tsv": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "mac.tsv": CLEAN.replace("\n", "\r"),
    "unicode-text.txt": CLEAN.encode("utf-16"),
    "windows.csv": CLEAN.replace("\t", ",").encode("cp1252"),
    "german.csv": "Wort;Anderes;Wert\n" + CLEAN.replace("\t", ";").replace(".", ","),
    "hint.csv": "sep=;\n" + CLEAN.replace("\t", ";"),
    "titled.csv": "Ratings, 2020\n\nWORD 1,Word_2,Score\n,,\n" + CLEAN.replace("\t", ",") + "\n,,\n",
    "title-no-header.tsv": "My ratings\n" + CLEAN,
    "comments.txt": "# From somewhere\n# Word 1\tWord 2\tHuman (mean)\n" + CLEAN,
    "trailing.csv": "word1,word2,score\n" + CLEAN.replace("\t", ",").replace("\n", ",\n"),
    "umnsrs.csv": "Mean,Stdev,Term1,Term2\n" + "".join(f'{s},0.5,"{a}","{b}"\n' for a, b, s in PAIRS),
    "simlex.txt": "word1\tword2\tPOS\tSimLex999\tconc(w1)\n" + "".join(f"{a}\t{b}\tN\t{s}\t2\n" for a, b, s in PAIRS),
    "score-first.csv": "".join(f"{s}, {a}, {b}\n" for a, b, s in PAIRS),
    "packed.tsv.gz": gzip.compress(CLEAN.encode()),
    "sheet.xlsx": workbook([["Title"], [], [None, "Term1", "Term2", "Mean"], *[[None, *pair] for pair in PAIRS]]),
}


@pytest.mark.parametrize("name", FORMS)
def test_pairs_as_people_save_them(file, name):
    assert read_pairs(file(name, FORMS[name]), Layout()) == PAIRS


@pytest.mark.parametrize(
    ("name", "content", "message", "mend"),
    [
        ("a.csv", "a,b,1,2\nc,d,5,4\ne,f,3,6\n", "cannot tell which columns.*`columns`", {"columns": [1, 2, 4]}),
        ("a.tsv", "a\tb\t1,234\nc\td\t5\n", "line 1.*two ways.*`decimal`", {"decimal": ","}),
        ("a.xlsx", workbook(PAIRS, PAIRS), "several sheets.*`sheet`", {"sheet": "Sheet2"}),
        ("a.csv", "", "is empty", None),
        ("a.csv", "word1,word2,score\n", "header but no rows", None),
        ("a.tsv", CLEAN + "heart\tlu", "line 4.*ragged", None),
        ("a.tsv", CLEAN + "a\tb\t1\textra\n", "line 4.*ragged", None),
        ("a.tsv", CLEAN + "a\tb\tNaN\n", "line 4: 'NaN' is not a number", None),
        ("a.tsv", CLEAN + "a\t\t1\n", "line 4.*is empty", None),
        ("a.csv", 'word1,word2,score\na,b,1\n"c,d,2\n', "line 3.*never closed", None),
        ("a.csv", "word1,word2,score,Score\na,b,1,2\n", "two columns are called", None),
        ("a.xlsx", workbook(PAIRS)[:-50], "not a readable xlsx", None),
    ],
    ids=range(12),
)
def test_a_bad_or_ambiguous_table_names_its_cause(file, name, content, message, mend):
    with pytest.raises(UserError, match=message):
        read_pairs(path := file(name, content), Layout())
    assert mend is None or len(read_pairs(path, Layout(**mend))) > 1


MEMBERS = [("Drug, oral", "aspirin"), ("Drug, oral", "null"), ("Organ", "heart"), ("Organ", "lung")]


@pytest.mark.parametrize(
    "content",
    [
        "".join(f"{c}\t{w}\n" for c, w in MEMBERS),
        "".join(f"{w};{c}\n" for c, w in MEMBERS),
        ",STR,STY\n" + "".join(f'{n},{w},"{c}"\n' for n, (c, w) in enumerate(MEMBERS)) + "4,,Organ\n",
    ],
)
def test_categories_in_either_order(file, content):
    assert read_categories(file("c.csv", content), Layout()) == MEMBERS


def test_a_column_with_nothing_in_it_is_refused(file):
    with pytest.raises(UserError, match="the column 'word' is empty"):
        read_categories(file("c.csv", "category,word\nDrug,\nOrgan,\n"), Layout())


def test_texts_keep_line_breaks_and_stray_quotes(file):
    quoted = file("a.csv", 'label,text\nx,"one\ntwo, three"\ny,four\n')
    assert read_labelled_texts(quoted, Layout()) == [("one\ntwo, three", "x", ""), ("four", "y", "")]
    raw = file("a.tsv", 'text\tlabel\n"so he said\tx\nfine\ty\n')
    assert read_labelled_texts(raw, Layout()) == [('"so he said', "x", ""), ("fine", "y", "")]


@pytest.mark.parametrize(
    ("name", "content", "phrases"),
    [
        ("a.txt", 'phrase\r\n\r\n"big" liver, mild\r\nNA', ["phrase", '"big" liver, mild', "NA"]),
        ("a.csv", 'Phrase\nfits\n"pain, mild"\ncough\n', ["fits", "pain, mild", "cough"]),
        ("a.csv", 'fits\n"pain, mild"\n', ["fits", "pain, mild"]),
        ("a.csv", "fits\nfindings\ncough\n", ["fits", "findings", "cough"]),
        ("a.csv", "Clinic list\nid;Finding\n1;fits\n2;\n", ["fits", ""]),
    ],
)
def test_phrases(file, name, content, phrases):
    assert [cells[0] for _, cells in read_phrases(file(name, content), Layout()).records()] == phrases


@given(st.text('ab1.,;\t"\n\r |#', max_size=50), st.sampled_from([read_pairs, read_categories, read_labelled_texts]))
def test_any_text_is_read_or_refused(file, text, read):
    try:
        rows = read(file("a.csv", text), Layout())
    except UserError as error:
        assert "a.csv" in str(error)
    else:
        assert all(isinstance(row[0], str) for row in rows)


@given(
    st.lists(st.text('ab ,;"é\t', min_size=1).filter(lambda t: t == t.strip()), min_size=1),
    st.sampled_from(["csv", "tsv"]),
)
def test_what_is_written_reads_back(tmp_path, texts, suffix):
    write_table(["text", "label"], [(text, "x") for text in texts], path := tmp_path / f"a.{suffix}")
    assert [text for text, _, _ in read_labelled_texts(path, Layout())] == texts


def test_formulas_stay_text(tmp_path):
    write_table(["word", "value"], [["=1+1", "-0.5"]], tmp_path / "a.tsv")
    assert (tmp_path / "a.tsv").read_text() == "word\tvalue\n'=1+1\t-0.5\n"
    write_table(["word"], [["=1+1"]], tmp_path / "a.xlsx")
    cell = load_workbook(tmp_path / "a.xlsx").active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")
