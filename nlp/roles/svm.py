"""The paper's baseline: one SVM for each role against the rest, with a polynomial kernel."""

import time
from collections.abc import Mapping, Sequence
from itertools import accumulate

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag

from nlp.problems import InputError, Problem, gettext_noop
from nlp.roles.inputs import Input
from nlp.training.progress import Progress, Report

MANY_FOR_SVM = gettext_noop(
    "The SVM learns from at most %(limit)s examples. Give fewer, or choose another model."
)

MOST_EXAMPLES = 40_000  # its kernel matrix takes eight bytes for each pair of examples
_C, _GAMMA = 1.0, 0.1
_DEGREE = 3  # the paper gives none; this is scikit-learn's, which the paper used
_BLOCK = 512


class Svm(nn.Module):
    """A fitted SVM as plain tensors, so that it is saved and run as a network is."""

    numbers: Tensor  # of the features in all the support vectors' bags
    starts: Tensor  # of each one's, among those
    dense: Tensor
    weights: Tensor  # by support vector and role
    intercepts: Tensor

    def __init__(self, features: int, tensors: Mapping[str, Tensor]) -> None:
        super().__init__()
        self._features = features or 1
        for name, tensor in tensors.items():
            self.register_buffer(name, tensor)

    def forward(self, batch: Sequence[Input]) -> Tensor:
        with torch.autocast("cpu", enabled=False):  # the terms of the sum nearly cancel
            return self.kernel(batch) @ self.weights + self.intercepts

    def kernel(self, batch: Sequence[Input]) -> Tensor:
        """The polynomial kernel, with a row an example and a column a support vector."""
        present = torch.zeros(self._features, len(batch))
        for column, item in enumerate(batch):
            present[item.bag, column] = 1
        shared = embedding_bag(self.numbers, present, self.starts, mode="sum")
        dense = torch.stack([item.dense for item in batch])
        return (_GAMMA * (shared.T + dense @ self.dense.T)) ** _DEGREE


def check_size(examples: int) -> None:
    if examples > MOST_EXAMPLES:
        raise InputError(Problem(MANY_FOR_SVM, {"limit": MOST_EXAMPLES}))


def fit_svm(
    inputs: Sequence[Input], answers: Sequence[int], features: int, progress: Report
) -> Svm:
    from sklearn import config_context  # a second to load, which prediction need not spend
    from sklearn.svm import SVC

    # libsvm would work out the kernel again for every role, and without BLAS.
    whole = Svm(features, _packed(inputs))
    kernel = torch.empty(len(inputs), len(inputs), dtype=torch.float64)
    for start in range(0, len(inputs), _BLOCK):
        kernel[start : start + _BLOCK] = whole.kernel(inputs[start : start + _BLOCK])
    roles, started = max(answers) + 1, time.monotonic()
    weights, intercepts = torch.zeros(len(inputs), roles), torch.zeros(roles)
    for role in range(roles):
        with config_context(assume_finite=True):
            machine = SVC(C=_C, kernel="precomputed")
            machine.fit(kernel.numpy(), [answer == role for answer in answers])
        weights[machine.support_.tolist(), role] = torch.tensor(machine.dual_coef_[0]).float()
        intercepts[role] = float(machine.intercept_[0])
        left = (time.monotonic() - started) / (role + 1) * (roles - role - 1)
        progress(Progress(role + 1, roles, 1, 1, left, ()))
    support = weights.any(1).nonzero()[:, 0].tolist()
    learned = {"weights": weights[support], "intercepts": intercepts}
    return Svm(features, _packed([inputs[index] for index in support]) | learned)


def _packed(inputs: Sequence[Input]) -> dict[str, Tensor]:
    return {
        "numbers": torch.tensor([n for item in inputs for n in item.bag], dtype=torch.long),
        "starts": torch.tensor([0, *accumulate(len(item.bag) for item in inputs[:-1])]),
        "dense": torch.stack([item.dense for item in inputs]),
    }
