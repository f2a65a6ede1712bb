import numpy as np

from nlp.analysis.lstm import Steps, bilstm
from nlp.analysis.tape import Node, Tape

LENGTHS = np.array([2, 4, 1])


def run(table, lstm, linear):
    tape = Tape(np.random.default_rng(0))
    rows = tape.take((table, np.array([0, 1, 2, 1, 4, 0, 3])), (table, np.arange(7) % 2))
    states = bilstm(tape, tape.dropout(rows, 0.25), Steps(LENGTHS), lstm)
    joined = tape.join(tape.add(states, states), tape.relu(rows))
    pooled = tape.pool(joined, np.array([0, 3, 3, 6]), np.arange(1.0, 5), np.array([1, 1, 0, 2]), 3)
    return tape, tape.linear(pooled, linear)


def test_gradients_match_finite_differences():
    noise = np.random.default_rng(1)
    nodes = [Node(noise.normal(size=shape)) for shape in [(5, 3), (2, 4, 6, 2), (8, 2)]]
    tape, output = run(*nodes)
    output.gradient = direction = noise.normal(size=output.value.shape)
    tape.run_backwards()
    for node in nodes:
        for index in np.ndindex(node.value.shape):
            node.value[index] += 1e-6
            change = ((run(*nodes)[1].value - output.value) * direction).sum() / 1e-6
            node.value[index] -= 1e-6
            assert abs(change - node.gradient[index]) < 1e-3


def test_a_sequence_is_read_apart_from_its_neighbours():
    noise = np.random.default_rng(2)
    x, weights = noise.normal(size=(7, 3)), Node(noise.normal(size=(2, 4, 6, 2)))
    together = bilstm(Tape(), Node(x), Steps(LENGTHS), weights).value
    alone = bilstm(Tape(), Node(x[2:6]), Steps(np.array([4])), weights).value
    assert np.allclose(together[2:6], alone)
