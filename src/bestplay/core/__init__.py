"""What every family of games shares: errors, budgets, numbers and kernels."""
