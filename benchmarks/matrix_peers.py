"""Other ways to solve a matrix game. Each takes the matrix and gives both strategies."""

from fractions import Fraction

import numpy as np


def highs(solver, matrix):
    """The usual programme, handed to HiGHS as a sparse matrix with no modelling layer between."""
    import highspy
    from scipy import sparse

    m, n = matrix.shape
    rows = sparse.block_array([[sparse.csr_array(matrix), -np.ones((m, 1))], [np.ones((1, n)), None]], format="csr")
    model = highspy.Highs()
    model.setOptionValue("output_flag", False)
    model.setOptionValue("solver", solver)
    model.addVars(n + 1, np.append(np.zeros(n), -np.inf), np.full(n + 1, np.inf))
    model.changeColCost(n, 1.0)
    lower, upper = np.append(np.full(m, -np.inf), 1), np.append(np.zeros(m), 1)
    model.addRows(m + 1, lower, upper, rows.nnz, rows.indptr[:-1], rows.indices, rows.data)
    model.run()
    solution = model.getSolution()
    return -np.array(solution.row_dual[:m]), np.array(solution.col_value[:n])


def nashpy(matrix):
    import nashpy

    return nashpy.Game(matrix).linear_program()


def quantecon(matrix):
    from quantecon.optimize import minmax

    return minmax(matrix)[1:]


def gambit(rational, matrix):
    import pygambit

    game = pygambit.Game.from_arrays(matrix, -matrix)
    profile = pygambit.nash.lp_solve(game, rational=rational).equilibria[0]
    number = Fraction if rational else float
    return [[number(profile[strategy]) for strategy in player.strategies] for player in game.players]
