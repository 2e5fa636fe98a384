import pytest

import bestplay
from bestplay.formats.edges import read_edges


@pytest.mark.parametrize(
    "text", ["a,b,2\nb,c,1/2", "from;to;km\r\na;b;2\r\nb;c;0.5", "# roads\nhere there length\na b 2\nb c .5\n"]
)
def test_layouts(text, write):
    edges = read_edges(write(text))
    assert (edges.names, edges.ends.tolist(), edges.costs) == (["a", "b", "c"], [[0, 1], [1, 2]], [2, 0.5])


def test_a_first_edge_is_never_taken_for_a_header(write):
    assert read_edges(write("start,end,5\nstart,a,10\na,end,10")).costs == [5, 10, 10]
    assert read_edges(write("u,v\n1,2")).names == ["1", "2"]


def test_numbered_nodes_without_costs(write):
    made = bestplay.game("path-planning", graph=write("source,target\n1,2\n2,3"), source=1, target=3)
    assert bestplay.solve(made, exact=True).exact_value == 11
    assert bestplay.solve(made, start=((2, 3), (1, 2, 3))).row == {("2", "3"): 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b,two\nb,c,1", "line 1: a cost"),
        ("a,b,1\nb,c", "line 2: every edge"),
        ("a,b,1\nb,c,nan", "line 2: a cost"),
        ("a,b,1,4", "line 1: every edge"),
        ("from,to,cost", "no edges"),
    ],
)
def test_bad_lists(text, message, write):
    with pytest.raises(bestplay.InputError, match=message):
        read_edges(write(text))
