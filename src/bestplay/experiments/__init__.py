"""Many runs at once: comparisons of methods, and the experiments of the paper."""
