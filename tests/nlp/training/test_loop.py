import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from nlp.problems import InputError
from nlp.training import checkpoints, loop
from nlp.training.checkpoints import Checkpoint
from nlp.training.loop import Group, fit, rate_share


def run(scale=1.0, **options):
    """Learn to double a number, with dropout so that the random state matters."""
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Linear(1, 8), torch.nn.Dropout(0.1), torch.nn.Linear(8, 1))
    batches = list(torch.randn(10, 16, 1))

    def error(batch):
        return scale * (model(batch).float() - 2 * batch).square().mean()

    groups = [Group(list(model.parameters()), 0.05)]
    return fit(
        model, groups, [batches] * 3, error, dev_score=lambda: error(batches[0]).item(), **options
    )


def crash_at(step):
    def report(progress):
        if progress.step == step:
            raise RuntimeError("power cut")

    return report


def test_it_learns_and_reports_every_step():
    heard = []
    curve = run(progress=heard.append)
    assert [point.step for point in curve if point.dev_score is not None] == [10, 20, 30]
    assert curve[-1].dev_score < 0.1 < curve[0].loss
    assert [(p.step, p.epoch) for p in heard] == [(s + 1, s // 10 + 1) for s in range(30)]
    assert heard[0].seconds_left > heard[-1].seconds_left == 0


def test_a_crash_while_saving_leaves_the_checkpoint_before(tmp_path, monkeypatch):
    def fail_halfway(tensors, path, notes):
        path.write_bytes(b"half")
        raise OSError("disk full")

    checkpoint, heard = Checkpoint(tmp_path / "state", "same"), []
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    with pytest.raises(RuntimeError):
        run(checkpoint=checkpoint, progress=crash_at(14))
    with monkeypatch.context() as patch:
        patch.setattr(checkpoints, "save_file", fail_halfway)
        with pytest.raises(OSError, match="disk full"):
            run(checkpoint=checkpoint)
    assert run(checkpoint=checkpoint, progress=heard.append) == run()
    assert heard[0].step == 15


def test_a_damaged_checkpoint_is_named(tmp_path):
    (tmp_path / "state").write_bytes(b"half")
    with pytest.raises(InputError, match="state: The checkpoint is damaged"):
        run(checkpoint=Checkpoint(tmp_path / "state", "same"))


def test_divergence_stops_it():
    with pytest.raises(InputError, match="lower learning rate"):
        run(scale=float("inf"))


@given(st.integers(1, 300))
def test_the_rate_rises_to_its_full_value_and_falls_but_never_to_nothing(steps):
    shares = [rate_share(step, steps) for step in range(1, steps + 1)]
    peak = shares.index(1)
    assert shares[: peak + 1] == sorted(shares[: peak + 1])
    assert shares[peak:] == sorted(shares[peak:], reverse=True)
    assert min(shares) > 0
