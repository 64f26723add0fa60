"""Learning how much each signal counts, as a softmax over candidates."""

from dataclasses import dataclass

import numpy as np

from lucidvec.compute.arrays import Array

MIN_EXAMPLES = 50
PULL_TO_PRIOR = 0.05


@dataclass
class Example:
    signals: Array  # [signal, candidate]
    is_right: Array
    multiplicity: Array  # how many candidates each one stands for


def learn_weights(examples: list[Example], prior: Array) -> Array:
    """Maximise the likelihood of the right candidates. With few examples the prior stands."""
    from scipy.optimize import minimize

    if len(examples) < MIN_EXAMPLES:
        return prior.astype(np.float32)
    signals = np.concatenate([example.signals.T for example in examples]).astype(np.float64)
    is_right = np.concatenate([example.is_right for example in examples])
    offsets = np.log(np.concatenate([example.multiplicity for example in examples]))
    sizes = np.array([len(example.is_right) for example in examples])
    starts, spread = sizes.cumsum() - sizes, signals.std(axis=0) + 1e-2

    def objective(scaled: Array) -> tuple[float, Array]:
        weights = scaled / spread
        logits = signals @ weights + offsets
        mass = np.exp(logits - np.repeat(np.maximum.reduceat(logits, starts), sizes)) + 1e-200
        everything, right = np.add.reduceat(mass, starts), np.add.reduceat(mass * is_right, starts)
        errors = mass * (np.repeat(1 / everything, sizes) - is_right * np.repeat(1 / right, sizes))
        loss = np.log(everything / right).sum() + PULL_TO_PRIOR * np.square(weights - prior).sum() / 2
        return loss / len(sizes), (errors @ signals + PULL_TO_PRIOR * (weights - prior)) / spread / len(sizes)

    found = minimize(objective, prior * spread, jac=True, method="L-BFGS-B", options={"maxiter": 100, "ftol": 1e-6})
    return np.asarray(found.x / spread, np.float32)
