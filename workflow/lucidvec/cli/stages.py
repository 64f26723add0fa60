"""Each stage of the workflow, on plain files."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from pydantic import Field

from lucidvec.cli.options import (
    Assignments,
    Force,
    Out,
    Set,
    Threads,
    Vectors,
    embedding_output,
    table_output,
    use_threads,
)
from lucidvec.embedding.tokenise import Tokeniser
from lucidvec.errors import UserError
from lucidvec.settings import Seed, Settings

if TYPE_CHECKING:
    from lucidvec.embedding import Embedding
    from lucidvec.evaluation.scores import Score

app = typer.Typer()
Files = list[Path] | None
MAX_EXTRACT_WORKERS = 3  # the one process that reads cannot keep more busy


class Seeded(Settings):
    seed: Seed = 1


class Tokenised(Settings):
    tokeniser: Tokeniser = "plain"


class Frequent(Settings):
    words: int | None = Field(None, ge=2)


@app.command()
def extract(
    files: Annotated[
        list[Path], typer.Argument(help="JATS, MEDLINE, text, JSON Lines or tables; folders or archives.")
    ],
    set_: Set = None,
    threads: Threads = None,
) -> None:
    """Print the tokenised training sentences of files, one a line, in order."""
    from lucidvec.corpus import extract as extraction
    from lucidvec.corpus.documents import Intake
    from lucidvec.corpus.settings import Extraction

    settings, workers = Assignments(set_, Extraction)(Extraction), min(use_threads(threads) - 1, MAX_EXTRACT_WORKERS)
    for lines in extraction.extract(files, settings, Intake(), workers=workers):
        sys.stdout.write("".join(f"{line}\n" for line in lines))


@app.command()
def train(
    method: Literal["skipgram", "glove"],
    corpus: Annotated[Path, typer.Argument(help="Tokenised text, one sentence a line.")],
    out: Out,
    set_: Set = None,
    threads: Threads = None,
    force: Force = False,
) -> None:
    """Train a dense embedding."""
    threads = use_threads(threads)
    from lucidvec.dense.from_text import train_from_text
    from lucidvec.dense.settings import Glove, Skipgram

    given = Assignments(set_, Skipgram if method == "skipgram" else Glove, Seeded, Tokenised)
    settings = given(Skipgram) if method == "skipgram" else given(Glove)
    with embedding_output(out, [corpus], force) as draft:
        train_from_text(corpus, draft, settings, given(Seeded).seed, given(Tokenised).tokeniser, threads)


@app.command()
def sparsify(
    method: Annotated[str, typer.Argument(help="default (lucid), spowv, spine, ica, nonnegative, topk or guided.")],
    vectors: Vectors,
    out: Out,
    set_: Set = None,
    threads: Threads = None,
    categories: Annotated[Path | None, typer.Option(help="Categories, for the guided method.")] = None,
    force: Force = False,
) -> None:
    """Fit a sparse embedding to the 20,000 most frequent words (`--set words=N`). A GPU is used if there is one."""
    threads = use_threads(threads)
    from lucidvec.categories.build import build_groups
    from lucidvec.categories.settings import CategoryReading
    from lucidvec.embedding import load, save
    from lucidvec.sparse import methods
    from lucidvec.sparse.fit import fit_embedding
    from lucidvec.sparse.methods.base import Context
    from lucidvec.sparse.settings import WORDS

    name, settings = methods.resolve(method), methods.method(method).Settings
    given = Assignments(set_, settings, Seeded, Frequent, *([CategoryReading] if categories else []))
    with embedding_output(out, [vectors, categories], force) as draft:
        base = load(vectors, given(Frequent, words=WORDS).words)
        groups = build_groups(categories, base, given(CategoryReading)) if categories else {}
        context = Context(given(Seeded).seed, threads, gpu=True)
        fitted = fit_embedding(name, base, vectors, given(settings), context, groups)
        if collapse := fitted.metadata["health"]["collapse"]:
            raise UserError(f"the fit collapsed, so nothing was written: {collapse} (with --set).")
        save(fitted, draft)


@app.command()
def categories(
    source: Annotated[
        Path, typer.Argument(help="A table, MeSH, a UMLS META folder or zip, the NCI Thesaurus or MedMentions.")
    ],
    vocabulary: Annotated[Path, typer.Option(help="The vectors whose words may be members.")],
    set_: Set = None,
    account: Annotated[Path | None, typer.Option(help="A table to write of what was kept and dropped.")] = None,
    force: Force = False,
) -> None:
    """Print the categories that have a useful number of words in a vocabulary."""
    from lucidvec.categories.build import build_groups
    from lucidvec.categories.settings import CategoryReading
    from lucidvec.embedding import load
    from lucidvec.io.tables import write_table

    given = Assignments(set_, CategoryReading, Frequent)
    with table_output(account, [source, vocabulary], force) as draft:
        groups = build_groups(source, load(vocabulary, given(Frequent).words), given(CategoryReading), draft)
    write_table(["category", "word"], [(name, word) for name, words in groups.items() for word in words])


@app.command()
def score(
    vectors: Vectors,
    pairs: Annotated[Files, typer.Option(help="Word pairs with ratings.")] = None,
    categories: Annotated[Files, typer.Option(help="Categories of words.")] = None,
    texts: Annotated[Files, typer.Option(help="Labelled texts.")] = None,
    ontology: Annotated[Files, typer.Option(help="An ontology: OBO, JSON, OWL, MeSH or a table.")] = None,
    blend: Annotated[bool, typer.Option(help="On an ontology, also score the blend and trigrams.")] = True,
    set_: Set = None,
    threads: Threads = None,
) -> None:
    """Print score rows. Each option may repeat."""
    threads = use_threads(threads)
    from lucidvec.categories.build import build_groups
    from lucidvec.categories.settings import CategoryReading
    from lucidvec.embedding import load
    from lucidvec.evaluation import interpretability, similarity
    from lucidvec.evaluation.scores import COLUMNS
    from lucidvec.evaluation.settings import CrossValidation, Strictness, TextReading
    from lucidvec.io.files import plain_stem
    from lucidvec.io.tables import read_pairs, write_table
    from lucidvec.settings import Layout

    if not (pairs or categories or texts or ontology):
        raise UserError("there is nothing to score on. Give --pairs, --categories, --texts or --ontology.")
    given = Assignments(set_, CategoryReading, TextReading, CrossValidation, Strictness, Seeded, Frequent)
    model, seed, scores = load(vectors, given(Frequent).words), given(Seeded).seed, []
    for path in pairs or []:
        scores += similarity.score_similarity(model, read_pairs(path, given(Layout)), plain_stem(path))
    for path in categories or []:
        groups = {plain_stem(path): build_groups(path, model, given(CategoryReading))}
        scores += interpretability.score_interpretability(model, groups, given(Strictness).gamma, seed)
    for path in texts or []:
        from lucidvec.evaluation.classification import score_baselines, score_classification
        from lucidvec.evaluation.texts import read_texts

        validation = given(CrossValidation)
        task = (read_texts([path], given(TextReading), validation.folds, seed), plain_stem(path), validation, seed)
        scores += score_classification(model, *task) + score_baselines(*task)
    for path in ontology or []:
        scores += _score_on_ontology(model, path, blend, seed, threads)
    write_table(COLUMNS, [[plain_stem(vectors.absolute()), seed, *row.cells()] for row in scores])


def _score_on_ontology(model: "Embedding", path: Path, blend: bool, seed: int, threads: int) -> "list[Score]":
    from lucidvec.evaluation import phenotypes
    from lucidvec.io.files import plain_stem
    from lucidvec.phenotypes.systems.base import Materials
    from lucidvec.terminology.read import read_ontology

    ontology = read_ontology(path)
    dataset = phenotypes.label(plain_stem(path), ontology)
    materials = Materials(model, ontology, seed=seed, threads=threads)
    scores = phenotypes.score_vectors("mean", materials, dataset)
    if blend:
        scores += phenotypes.score_comparison("blend", materials, dataset)
        scores += phenotypes.score_baseline("trigrams", ontology, dataset, seed, threads)
    return scores


@app.command()
def intrusion(key: Path, answers: list[Path]) -> None:
    """Score people's returned word-intrusion sheets against the key of a run."""
    from lucidvec.evaluation.intrusion import score_answers
    from lucidvec.evaluation.scores import COLUMNS
    from lucidvec.io.tables import write_table

    write_table(COLUMNS, [[name, "", *row.cells()] for name, row in score_answers(key, answers).items()])
