"""What a researcher would write by hand: a plain double oracle, and the compact programmes for HiGHS."""

import numpy as np
from scipy import sparse
from scipy.optimize import linprog


def restricted_equilibrium(matrix):
    """One call of linprog. The row player's strategy comes from its duals."""
    m, n = matrix.shape
    answer = linprog(
        np.append(np.zeros(n), 1),
        A_ub=np.column_stack((matrix, -np.ones(m))),
        b_ub=np.zeros(m),
        A_eq=[np.append(np.ones(n), 0)],
        b_eq=[1],
        bounds=[(0, None)] * n + [(None, None)],
    )
    return -answer.ineqlin.marginals, answer.x[:n]


def double_oracle(game, eps, scale, seed):
    """DO, or with a ``scale`` SDO with uniform noise. Gives the gap reached."""
    rng = np.random.default_rng(seed)
    rows, cols = [game.start[0]], [game.start[1]]
    while True:
        x, y = restricted_equilibrium(game.table(rows, cols))
        gains, costs = game.gains(cols, y), game.costs(rows, x)
        (row, upper), (col, lower) = game.best_row(gains), game.best_col(costs)
        if upper - lower <= eps:
            return upper - lower
        if scale:
            row = game.best_row(gains + rng.uniform(-scale, scale, len(gains)))[0]
            col = game.best_col(costs - rng.uniform(-scale, scale, len(costs)))[0]
        rows += [row] * (row not in rows)
        cols += [col] * (col not in cols)


class Matrix:
    start = 0, 0

    def __init__(self, matrix):
        self.matrix = matrix

    def table(self, rows, cols):
        return self.matrix[np.ix_(rows, cols)]

    def gains(self, cols, y):
        return self.matrix[:, cols] @ y

    def costs(self, rows, x):
        return x @ self.matrix[rows]

    def best_row(self, gains):
        return int(gains.argmax()), gains.max()

    def best_col(self, costs):
        return int(costs.argmin()), costs.min()


class Grid:
    """Path planning. A route is a tuple of edge numbers."""

    def __init__(self, size, factor=10):
        k, self.nodes, self.extra = size - 1, size * size, factor - 1
        steps = [(i, j, a, b) for i in range(size) for j in range(size) for a, b in ((i, j + 1), (i + 1, j))]
        steps = [step for step in steps if max(step) <= k]
        self.edges = [(i * size + j, a * size + b) for i, j, a, b in steps]
        self.cost = np.array([min(i + j + 0.5, 2 * k - i - j - 0.5) / k for i, j, _, _ in steps])
        self.start = 0, self.best_col(self.cost)[0]

    def used(self, routes):
        used = np.zeros((len(self.edges), len(routes)))
        used[np.array(routes), np.arange(len(routes))[:, None]] = 1
        return used

    def table(self, rows, cols):
        paid = self.cost[:, None] * self.used(cols)
        return paid.sum(axis=0) + self.extra * paid[rows]

    def gains(self, cols, y):
        paid = self.cost * (self.used(cols) @ y)
        return paid.sum() + self.extra * paid

    def costs(self, rows, x):
        return self.cost * (1 + self.extra * np.bincount(rows, x, len(self.cost)))

    best_row = Matrix.best_row

    def best_col(self, costs):
        best = {0: (0.0, ())}
        for edge, ((tail, head), cost) in enumerate(zip(self.edges, costs.tolist(), strict=True)):
            if head not in best or best[tail][0] + cost < best[head][0]:
                best[head] = best[tail][0] + cost, (*best[tail][1], edge)
        return best[self.nodes - 1][::-1]


def incidence(edges, nodes):
    tails, heads = np.array(edges).T
    columns = np.tile(np.arange(len(edges)), 2)
    return sparse.csr_array(
        (np.repeat([1.0, -1.0], len(edges)), (np.append(tails, heads), columns)), (nodes, len(edges))
    )


def highs(solver, costs, free, unequal, equal, right):
    """Minimise, where ``unequal @ x <= 0``, ``equal @ x = right``, and all but the last ``free`` are at least 0."""
    import highspy

    model, rows = highspy.Highs(), sparse.vstack((unequal, equal), format="csr")
    model.setOptionValue("output_flag", False)
    model.setOptionValue("solver", solver)
    model.addVars(len(costs), np.repeat([0, -np.inf], (len(costs) - free, free)), np.full(len(costs), np.inf))
    model.changeColsCost(len(costs), np.arange(len(costs)), costs)
    lower, upper = (np.append(np.full(unequal.shape[0], bound), right) for bound in (-np.inf, 0))
    model.addRows(rows.shape[0], lower, upper, rows.nnz, rows.indptr[:-1], rows.indices, rows.data)
    model.run()
    return model.getObjectiveValue()


def grid_lp(solver, size):
    """The walker's flow, and a cap on what an attack on any edge adds. Gives the value."""
    grid = Grid(size)
    net = incidence(grid.edges, grid.nodes)[:-1]
    capped = sparse.hstack((sparse.diags_array(grid.extra * grid.cost), -np.ones((len(grid.cost), 1))))
    equal = sparse.hstack((net, np.zeros((net.shape[0], 1))))
    return highs(solver, np.append(grid.cost, 1), 1, capped, equal, np.arange(net.shape[0]) == 0)


def blotto_lp(solver, weights, troops, troops2):
    """The column player's flow and marginals, and the row player's gains and potentials. Gives the value."""

    def graph(total):
        last, width = len(weights) - 1, total + 1
        moves = [
            (field, placed, sent)
            for field in range(last + 1)
            for placed in range(width if field else 1)
            for sent in range(total - placed if field == last else 0, width - placed)
        ]
        edges = [(field * width + placed, (field + 1) * width + placed + sent) for field, placed, sent in moves]
        features = [field * width + sent for field, _, sent in moves]
        counts = sparse.csr_array((np.ones(len(moves)), (features, np.arange(len(moves)))))
        return incidence(edges, (last + 2) * width)[np.unique([tail for tail, _ in edges])], counts

    (row_net, row_counts), (col_net, col_counts) = graph(troops), graph(troops2)
    signs = np.sign(np.subtract.outer(np.arange(troops + 1), np.arange(troops2 + 1)))
    payoffs = sparse.kron(sparse.diags_array(np.array(weights, dtype=float)), signs)
    rows = sparse.block_array(
        [
            [None, None, row_counts.T, -row_net.T],
            [col_net, None, None, None],
            [col_counts, -sparse.eye_array(payoffs.shape[1]), None, None],
            [None, payoffs, -sparse.eye_array(payoffs.shape[0]), None],
        ],
        format="csr",
    )
    edges, width = row_net.shape[1], rows.shape[1]
    costs = 1.0 * (np.arange(width) == width - row_net.shape[0])
    return highs(
        solver, costs, width - col_net.shape[1], rows[:edges], rows[edges:], np.arange(rows.shape[0] - edges) == 0
    )
