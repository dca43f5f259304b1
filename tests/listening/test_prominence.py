import numpy as np
import pytest

from vocablo.features.encoders.nodes import FLOAT, INT64, Nodes
from vocablo.features.encoders.running import session_of
from vocablo.training.listening.frames import BANDS
from vocablo.training.listening.prominence import prominence
from vocablo.training.listening.spans import pools

LENGTH, START, END = 70, 30, 50


def factor(before, after, gain=0):
    """For a word that stands so many dB over the sound before it and after it."""
    nodes, spans = Nodes(), np.array([[5, 20], [START, END]])
    result = prominence(nodes, "frames", spans, "place", LENGTH)
    inputs = [("frames", FLOAT, [LENGTH, 3 + BANDS]), ("place", INT64, [])]
    session = session_of(nodes.model(inputs, {"factor": (result, FLOAT, [])}))
    decibels = gain + np.repeat([-before, 0, -after], [START, END - START, LENGTH - END])
    frames = np.tile(2 * decibels[:, None], 3 + BANDS).astype(np.float32)
    return session.run(None, {"frames": frames, "place": np.array(1)})[0]


@pytest.mark.parametrize("gain", [-20, 0, 15])
@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [(30, 30, 1), (30, 7.5, 0.575), (4, 30, 0.8**2), (30, -15, 0.15), (-15, 30, 0.6**2)],
)
def test_a_word_counts_by_how_far_it_stands_out_at_any_level(before, after, expected, gain):
    assert factor(before, after, gain) == pytest.approx(expected, abs=0.005)


def test_pools_share_a_frame_between_parts_and_take_the_outside_as_zeros():
    inside, over_the_edge = pools(np.array([[0, 3], [-2, 2]]), 2, 4)
    assert inside == pytest.approx(np.array([[2, 1, 0, 0], [0, 1, 2, 0]]) / 3)
    assert over_the_edge == pytest.approx(np.array([[0, 0, 0, 0], [0.5, 0.5, 0, 0]]))
