"""`buckshot publish`, with real kernels."""

import json
import re
import shlex
import shutil
from html import unescape
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

import buckshot as bs
from buckshot.cli import main

ROOT = Path(__file__).resolve().parents[2]


def publish(*arguments):
    return main(["publish", *map(str, arguments)])


def read(path):
    return unescape(path.read_text(encoding="utf-8"))


def footer(page):
    return dict(re.findall(r"<dt>(.*?)</dt><dd>(.*?)</dd>", page))


def test_a_failing_notebook_names_its_cell_and_leaves_the_site(tmp_path, write_notebook, capsys):
    site = tmp_path / "site"
    path = write_notebook(tmp_path / "study.ipynb", "print(6 * 7)")
    source = path.read_bytes()
    assert publish(path, "--out", site) == 0
    assert ">42</pre>" in read(site / "study.html")
    assert path.read_bytes() == source
    before = {file: file.read_bytes() for file in site.iterdir()}

    write_notebook(path, new_markdown_cell("# Study"), "shells = 0", "1 / shells")
    assert publish(path, "--out", site) == 2
    assert "study.ipynb: cell 3 (1 / shells) failed: ZeroDivisionError" in capsys.readouterr().err
    assert {file: file.read_bytes() for file in site.iterdir()} == before


def test_a_kernel_that_dies_names_its_cell(tmp_path, write_notebook, capsys):
    path = write_notebook(tmp_path / "study.ipynb", "import os", "os._exit(1)")
    assert publish(path, "--out", tmp_path / "site") == 2
    assert "cell 2 (os._exit(1)) failed: the kernel died" in capsys.readouterr().err


@pytest.mark.parametrize("text", [None, "", "{", "[]", "{}", '{"nbformat": 4, "cells": 1}'])
def test_what_is_no_notebook_is_refused(tmp_path, capsys, text):
    if text is not None:
        (tmp_path / "study.ipynb").write_text(text, encoding="utf-8")
    assert publish(tmp_path / "study.ipynb", "--out", tmp_path / "site") == 2
    assert "study.ipynb" in capsys.readouterr().err
    assert not (tmp_path / "site").exists()


def test_clicks_widgets_and_the_footer(tmp_path, write_notebook, capsys):
    clicks = {"buckshot": json.loads(read(ROOT / "tests/formats/clicks-v1.json"))}
    pair = (
        'first, second = (Editor("{}") for _ in "12")\nprint(second.code)\nwidgets.VBox([second])'
    )
    path = write_notebook(
        tmp_path / "study.ipynb",
        "import ipywidgets as widgets\nimport buckshot as bs\nfrom buckshot.widgets import Editor",
        new_code_cell(pair.format("p1=1/2 p2=1/2 tube=1L1B"), metadata=clicks),
        new_code_cell(pair.format("p1=2/2 p2=1/2 tube=1L1B"), metadata=clicks),
        'unused = bs.Rules.game("story3")\n'
        'bs.batch(2, bs.Rules.classic("story1"), seed=40 + 2, player="random", threads=1)\n'
        'bs.play_round(["random", "random"]);',
        'widgets.interact(lambda shells=3: print(f"{shells} shells"));',
    )
    assert publish(path, "--single-file", "--out", tmp_path / "mail.html") == 0
    page = read(tmp_path / "mail.html")

    assert 'Position.parse("p1=1/2[mg] p2=1/2 tube=1L1B turn=p1")' in page
    assert "Best: <b>use Magnifying Glass</b>" in page
    assert 'Position.parse("p1=2/2 p2=1/2 tube=1L1B turn=p1")' in page
    assert page.count('bs.advise(position, rules, opponent="minimiser")') == 2
    [warning] = [line for line in capsys.readouterr().err.splitlines() if "warning" in line]
    assert "cell 3: the editor's position changed in the code" in warning
    assert ">3 shells</pre>" in page

    facts = footer(page)
    assert facts["Version"] == f"buckshot {bs.__version__}"
    assert facts["Seeds"] == "42, 0"
    assert re.findall("<code>(.*?)</code>", facts["Rules"]) == [
        'Rules.game("don")',
        'Rules.game("don", saw_survives=False)',
        'Rules.classic("story1")',
    ]


def test_the_guide_leads_to_a_report(tmp_path, monkeypatch):
    guide = (ROOT / "docs/guide/publishing.md").read_text(encoding="utf-8")
    [settings] = re.findall(r"^```python\n(.*?)^```", guide, re.MULTILINE | re.DOTALL)
    command = re.search(r"^buckshot (publish house-rule.*)", guide, re.MULTILINE)[1]
    monkeypatch.chdir(tmp_path)

    copy = shutil.copy(ROOT / "notebooks/report-template.ipynb", "house-rule.ipynb")
    notebook = nbformat.read(copy, as_version=4)
    [cell] = [cell for cell in notebook.cells if "CHANGES = " in cell.source]
    cell.source = f"{settings}\nROUNDS, REFIT = 10, False"
    nbformat.write(notebook, copy)

    assert main(shlex.split(command)) == 0
    page = read(tmp_path / "site/house-rule.html")
    assert "data-figure" in page and "Over 10 rounds" in page
    assert re.search("item_pool=.*saw_damage=3", footer(page)["Rules"])
    assert footer(page)["Seeds"] == "7"


def test_each_notebook_is_published_with_the_file_that_it_wrote(tmp_path, write_notebook):
    link = new_markdown_cell("[The wins](wins.csv)")
    for name in ("one", "two"):
        write = f"with open('wins.csv', 'w') as file: file.write('{name}')"
        write_notebook(tmp_path / f"{name}.ipynb", link, write)
    site = tmp_path / "site"
    assert publish(tmp_path, "--out", site) == 0
    for name in ("one", "two"):
        [address] = re.findall(r'href="(files/.*?)"', read(site / f"{name}.html"))
        assert read(site / address) == name


def test_a_single_file_replaces_only_a_published_page(tmp_path, write_notebook, capsys):
    (page := tmp_path / "mine.html").write_text("mine", encoding="utf-8")
    assert publish(write_notebook(tmp_path / "a.ipynb"), "--single-file", "--out", page) == 2
    assert "not written by publishing" in capsys.readouterr().err and read(page) == "mine"
