"""How many cores are counted."""

from graphkin.execution.threads import allowed_cores


def test_a_quota_lowers_the_cores_and_never_raises_them(tmp_path):
    file = tmp_path / "cpu.max"
    unlimited, counts = allowed_cores(file), []
    for text in ("max 100000\n", "50000 100000\n", "900000000 100000\n"):
        file.write_text(text)
        counts.append(allowed_cores(file))
    assert counts == [unlimited, 1, unlimited]
