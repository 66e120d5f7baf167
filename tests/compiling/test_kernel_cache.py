"""The cache that every kernel has, tried on one that compiles in a moment."""

import os
import shutil
import subprocess
import sys

import pytest

from buckshot.compiling import jit

SCRIPT = """
import ast, sys
from buckshot.compiling.jit import kernel

@kernel
def triple(number):
    return 3 * number

print("ready", flush=True)
print(*map(triple, ast.literal_eval(input())), "compiled", len(triple.stats.cache_misses))
"""


def triple(number):
    return 3 * number


@pytest.fixture
def folder(tmp_path, monkeypatch):
    folder = tmp_path / "cache" / "kernels"
    monkeypatch.setenv("BUCKSHOT_CACHE_DIR", str(folder.parent))
    return folder


def has_to_compile():
    """Call the kernel as a new process would."""
    fresh = jit.kernel(triple)
    was_ready = jit.is_ready(fresh)
    assert fresh(14) == 42
    assert was_ready == (not fresh.stats.cache_misses)
    return not was_ready


def with_a_bit_flipped(data):
    middle = len(data) // 2
    return data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :]


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda data: data[:-1], lambda data: data[::-1], with_a_bit_flipped],
    ids=["empty", "cut", "garbage", "one bit"],
)
def test_a_damaged_file_is_compiled_again_once(folder, damage):
    assert [has_to_compile(), has_to_compile()] == [True, False]
    [path] = folder.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert [has_to_compile(), has_to_compile()] == [True, False]


def test_the_folder_can_be_deleted_at_any_time(folder):
    assert has_to_compile()
    waiting = jit.kernel(triple)
    shutil.rmtree(folder.parent)
    assert waiting(1) == 3
    assert not has_to_compile()


def test_a_folder_that_cannot_be_written_is_mentioned_once(folder, capsys):
    folder.parent.write_bytes(b"in the way")
    assert [has_to_compile(), has_to_compile()] == [True, True]
    [message] = capsys.readouterr().err.splitlines()
    assert str(folder) in message and "BUCKSHOT_CACHE_DIR" in message


def test_a_full_folder_is_only_read(folder):
    def stamps():
        return {path: path.stat().st_mtime_ns for path in (folder, *folder.iterdir())}

    assert has_to_compile()
    for path in stamps():
        os.utime(path, (10**9, 10**9))
    before = stamps()
    assert not has_to_compile()
    assert stamps() == before


def test_two_processes_compile_at_once_and_a_third_finds_it_all(tmp_path):
    def started():
        return subprocess.Popen(
            [sys.executable, "-c", SCRIPT],
            env=os.environ | {"BUCKSHOT_CACHE_DIR": str(tmp_path)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )

    with started() as first, started() as second, started() as third:
        assert [each.stdout.readline() for each in (first, second, third)] == ["ready\n"] * 3
        print([1, 0.5], file=first.stdin, flush=True)
        print([1, 1j], file=second.stdin, flush=True)
        assert first.communicate()[0].startswith("3 1.5 compiled")
        assert second.communicate()[0].startswith("3 3j compiled")
        assert third.communicate("[1, 0.5, 1j]")[0] == "3 1.5 3j compiled 0\n"


def test_a_change_in_another_module_is_compiled_in(tmp_path):
    script = SCRIPT.replace("3 * number", "FACTOR * number").replace(
        "import ast, sys", "import ast\nfrom elsewhere import FACTOR"
    )

    def run(source):
        (tmp_path / "elsewhere.py").write_text(source, encoding="utf-8")
        environment = os.environ | {"BUCKSHOT_CACHE_DIR": str(tmp_path)}
        command = [sys.executable, "-B", "-c", script]
        output = subprocess.check_output(command, input=b"[2]", cwd=tmp_path, env=environment)
        return output.decode().splitlines()[-1]

    assert run("FACTOR = 3") == "6 compiled 1"
    assert run("FACTOR = 4") == "8 compiled 1"
    assert run("FACTOR = 4\nUNRELATED = 1") == "8 compiled 0"
