"""Markdown files and line breaks on the command line."""

import json

import pytest


def frames_of(cli, path, *options):
    error, output = cli("label", path, "--format", "jsonl", *options)
    assert not error
    return [frame for line in output.splitlines() for frame in json.loads(line)["frames"]]


def test_markdown_is_read_as_markdown(cli, tmp_path):
    text = "# Notes\n\n    delete the files\n\n**Ann** wrote [the guide](docs/guide.md).\n"
    (tmp_path / "notes.md").write_text(text)
    (frame,) = frames_of(cli, tmp_path / "notes.md")
    spans = [text[each["start_char"] : each["end_char"]] for each in frame["arguments"]]
    assert spans == ["Ann", "the guide"]


@pytest.mark.parametrize(
    ("setting", "text", "sentence"),
    [
        ("split", "The cook opened\nthe door.", "The cook opened"),
        ("ignore", "The cook thanked\n\nMaria.", "The cook thanked\n\nMaria."),
    ],
)
def test_line_breaks(cli, tmp_path, setting, text, sentence):
    (tmp_path / "in.txt").write_text(text)
    assert frames_of(cli, tmp_path / "in.txt", "--line-breaks", setting)[0]["sentence"] == sentence


def test_an_unknown_setting_is_refused(cli, tmp_path):
    (tmp_path / "in.txt").write_text("Ann sang.")
    assert "auto, split, ignore" in cli("label", tmp_path / "in.txt", "--line-breaks", "no")[0]
