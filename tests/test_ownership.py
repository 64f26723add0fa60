"""Commands replace only what lucidvec wrote, and never an input."""

import os
import resource
import signal
from pathlib import Path

import pytest

import lucidvec
import tiny
from lucidvec import UserError
from workflows import launch

FIT = ("sparsify", "ica", "vectors.txt", "--set", "dims=4", "--out")
COMMANDS = {
    "train": "train glove sentences.txt --out",
    "sparsify": " ".join(FIT),
    "encode": "encode model phrases.txt --vectors vectors.txt --out",
    "map": "map phrases.txt --ontology terms.tsv --vectors vectors.txt --out",
    "categories": "categories categories.tsv --vocabulary vectors.txt --account",
    "export": "export vectors.txt --format text --out",
}


@pytest.fixture(autouse=True)
def folder(vectors, tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    Path("sentences.txt").write_text("\n".join(tiny.sentences(50)))
    Path("phrases.txt").write_text("heart valve\n")
    Path("terms.tsv").write_text("id\tname\nT:1\tHeart\nT:2\tLung\n")
    Path("categories.tsv").write_text(tiny.tsv(("heart", word) for word in tiny.TOPICS["heart"]))
    cli(*FIT, "model")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("spelling", ["plain", "roundabout", "symbolic link", "hard link"])
@pytest.mark.parametrize(
    ("command", "read"),
    [
        ("train", "sentences.txt"),
        ("sparsify", "vectors.txt"),
        ("encode", "model/words.txt"),
        ("map", "terms.tsv"),
        ("categories", "categories.tsv"),
        ("export", "vectors.txt"),
    ],
)
def test_an_input_is_never_replaced_even_by_force(cli, command, read, spelling):
    out = {"plain": read, "roundabout": f"model/../{read}"}.get(spelling, f"link{Path(read).suffix}")
    if spelling.endswith("link"):
        (os.symlink if spelling == "symbolic link" else os.link)(read, out)
    before = contents()
    with pytest.raises(UserError, match="is an input too"):
        cli(*COMMANDS[command].split(), out, "--force")
    assert contents() == before


def test_a_model_that_is_read_is_not_replaced(cli):
    with pytest.raises(UserError, match="is an input too"):
        cli(*COMMANDS["encode"].split(), "model")


@pytest.mark.parametrize("command", COMMANDS)
def test_the_users_own_file_is_refused(cli, command):
    notes = Path("notes.tsv" if command in ("map", "categories") else "notes.txt")
    notes.write_text("my notes\n")
    with pytest.raises(UserError, match=r"was not written by lucidvec.*--force"):
        cli(*COMMANDS[command].split(), notes)
    assert notes.read_text() == "my notes\n"


def test_force_replaces_the_users_file_and_a_rerun_needs_none_until_they_edit_it(cli):
    Path("out.txt").write_text("my notes\n")
    cli(*FIT, "out.txt", "--force")
    cli(*FIT, "out.txt")
    Path("out.txt").write_text(Path("out.txt").read_text().replace("heart ", "HEART "))
    with pytest.raises(UserError, match="has been changed since"):
        cli(*FIT, "out.txt")


def test_files_added_to_a_models_folder_survive_a_refit(cli):
    Path("model/analysis").mkdir()
    added = [Path("model/NOTES.md"), Path("model/analysis/vectors.npy")]
    for path in added:
        path.write_text("mine")
    cli("sparsify", "ica", "vectors.txt", "--set", "dims=12", "--set", "active=2", "--out", "model")
    assert lucidvec.load("model").dims == 12 and not Path("model/vectors.npy").exists()
    assert [path.read_text() for path in added] == ["mine", "mine"]


def test_a_full_disk_gives_one_message_and_keeps_the_earlier_model(tmp_path):
    def small_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    before = contents()
    Path("phrases.txt").write_text("\n".join(tiny.sentences(200)))
    arguments = ["encode", "model", "phrases.txt", "--vectors", "vectors.txt", "--out", "encoded"]
    printed = launch(tmp_path, *arguments, fails=True, preexec_fn=small_disk)
    assert "error: the disk is full" in printed and "Traceback" not in printed
    assert contents().keys() == before.keys()
