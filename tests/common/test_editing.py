import json

import pytest

from common.config import set_values
from common.errors import FrontdeskError

VALUES = {"score": 21.5, "confidence": 0.7}
GATES = "gates:\n  score: 21.5\n  confidence: 0.7\n"
LAID_OUT = "a: [\n   # 注\n   no,   007,\n]\n"
FILES = {
    "": GATES,
    "# note": f"# note\n{GATES}",
    "a: 1": f"a: 1\n{GATES}",
    LAID_OUT: LAID_OUT + GATES,
    "---\na: 1\n...\n": f"---\na: 1\n{GATES}...\n",
    f"gates: # later\n{LAID_OUT}": GATES.replace(":", ": # later", 1) + LAID_OUT,
    "# 注😀\nGates:\n  score: 5    # low\n  confidence: '1'\n\n# next\na: 1\n": (
        "# 注😀\nGates:\n  score: 21.5 # low\n  confidence: 0.7\n\n# next\na: 1\n"
    ),
    "gates:\n    score: 5\n": GATES.replace("  ", "    "),
    "gates: {confidence: 1}\n": "gates: {confidence: 0.7, score: 21.5}\n",
    "{a: 1}\n": "{a: 1, gates: {score: 21.5, confidence: 0.7}}\n",
    "# note\n- name: a\n": f"routes:\n# note\n- name: a\n{GATES}",
}


@pytest.mark.parametrize("windows", [False, True])
@pytest.mark.parametrize(("before", "after"), FILES.items())
def test_only_the_values_change(tmp_path, before, after, windows):
    newline = "\r\n" if windows and "\n" in before else "\n"
    path = tmp_path / "r.yaml"
    path.write_text(before, encoding="utf-8-sig" if windows else "utf-8", newline=newline)
    set_values(path, ["gates"], VALUES)
    assert path.read_bytes() == after.replace("\n", newline).encode()


def test_a_nested_mapping_joins_its_neighbours(tmp_path):
    path = tmp_path / "settings.yaml"
    set_values(path, ["specialists", "hr"], {"private": True})
    set_values(path, ["specialists", "it"], {"description": "Wi-Fi: 密码 #1"})
    assert path.read_text(encoding="utf-8") == (
        "specialists:\n  hr:\n    private: true\n  it:\n    description: 'Wi-Fi: 密码 #1'\n"
    )


def test_json_stays_json(tmp_path):
    (path := tmp_path / "r.json").write_text('[{"name": "\\ud83d\\ude00", "cost": 2}]')
    set_values(path, ["gates"], VALUES)
    assert json.loads(path.read_bytes()) == {"routes": [{"name": "😀", "cost": 2}], "gates": VALUES}


@pytest.mark.parametrize(
    "text", ["a: &x {score: 1}\ngates: *x\n", "gates: 3\n", "- triggers: [\n    # why\n    a]\n"]
)
def test_a_file_that_would_change_elsewhere_is_left_alone(tmp_path, text):
    (path := tmp_path / "r.yaml").write_text(text)
    with pytest.raises(FrontdeskError, match="untouched"):
        set_values(path, ["gates"], VALUES)
    assert path.read_text() == text
