import pytest

from common.errors import FrontdeskError
from router.routes import Gates
from router.tuning.saving import save_gates

YAML = "gates: {score: 21.5, confidence: 0.7}"
JSON = '"gates": {"score": 21.5, "confidence": 0.7}'
YAML_FILES = {
    "": f"{YAML}\n",
    "# note": f"# note\n{YAML}\n",
    "a: 1 # 注\n": f"a: 1 # 注\n{YAML}\n",
    "---\na: 1\n...\n": f"---\na: 1\n{YAML}\n...\n",
    "gates: # later\na: 1\n": f"{YAML} # later\na: 1\n",
    "# 注😀\nGates:\n  score: 5  # low\n  confidence: '1'\n": (
        "# 注😀\nGates:\n  score: 21.5  # low\n  confidence: 0.7\n"
    ),
    "gates:\n    score: 5\n": "gates:\n    confidence: 0.7\n    score: 21.5\n",
    "gates: {confidence: 1}\n": f"{YAML}\n",
    "# note\n- name: a\n": f"# note\n{YAML}\nroutes:\n- name: a\n",
}
JSON_FILES = {
    "{}\n": f"{{{JSON}}}\n",
    '{\n\t"a": "\\ud83d\\ude00"\n}': f'{{\n\t{JSON},\n\t"a": "\\ud83d\\ude00"\n}}',
    '{"a": 1,\n"gates": null}': f'{{"a": 1,\n{JSON}}}',
    '[{"name": "a"}]\n': f'{{{JSON}, "routes": [{{"name": "a"}}]}}\n',
}


@pytest.mark.parametrize("windows", [False, True])
@pytest.mark.parametrize(("before", "after"), [*YAML_FILES.items(), *JSON_FILES.items()])
def test_only_the_gates_change(tmp_path, before, after, windows):
    def saved(text):
        return (
            "\ufeff" + text.replace("\n", "\r\n") if windows and "\n" in before else text
        ).encode()

    path = tmp_path / ("r.json" if before in JSON_FILES else "r.yaml")
    path.write_bytes(saved(before))
    save_gates(path, Gates(21.5, 0.7))
    assert path.read_bytes() == saved(after)


def test_a_file_that_would_change_elsewhere_is_left_alone(tmp_path):
    text = "other: &shared {score: 1, confidence: 1}\ngates: *shared\n"
    (path := tmp_path / "r.yaml").write_text(text)
    with pytest.raises(FrontdeskError, match="untouched"):
        save_gates(path, Gates(21.5, 0.7))
    assert path.read_text() == text
