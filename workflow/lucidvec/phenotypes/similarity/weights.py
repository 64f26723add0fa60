"""Fitting how much each signal counts, as a softmax over candidates."""

from dataclasses import dataclass

import numpy as np

from lucidvec.compute.arrays import Array

MIN_EXAMPLES = 50  # with fewer, the prior weights stand
PULL_TO_PRIOR = 0.05  # the strength of the L2 penalty


@dataclass
class Example:
    """One query's candidates, of which at least one is right."""

    signals: Array  # [signal, candidate]
    is_right: Array  # [candidate]
    multiplicity: Array  # [candidate]: how many candidates each stands for, where they are a sample


def learn_weights(examples: list[Example], prior: Array) -> Array:
    """The weights [signal] under which the right candidates are likeliest, held near `prior` [signal].

    A candidate with signals x and multiplicity m has the mass m exp(w . x). L-BFGS minimises

        sum over examples of log(mass of all / mass of the right ones)  +  PULL_TO_PRIOR |w - prior|^2 / 2
    """
    from scipy.optimize import minimize

    if len(examples) < MIN_EXAMPLES:
        return prior.astype(np.float32)
    # All the examples' candidates, end to end.
    signals = np.concatenate([example.signals.T for example in examples]).astype(np.float64)  # [candidate, signal]
    is_right = np.concatenate([example.is_right for example in examples])
    log_multiplicity = np.log(np.concatenate([example.multiplicity for example in examples]))
    sizes = np.array([len(example.is_right) for example in examples])
    starts = sizes.cumsum() - sizes
    # The optimiser sees each weight times its signal's spread, so that all have the same scale.
    spread = signals.std(axis=0) + 1e-2

    def objective(scaled_weights: Array) -> tuple[float, Array]:
        """The loss per example, and its gradient [signal]."""
        weights = scaled_weights / spread
        logits = signals @ weights + log_multiplicity
        largest_logit = np.repeat(np.maximum.reduceat(logits, starts), sizes)
        mass = np.exp(logits - largest_logit) + 1e-200
        total_mass = np.add.reduceat(mass, starts)  # [example]
        right_mass = np.add.reduceat(mass * is_right, starts)  # [example]

        penalty = PULL_TO_PRIOR * np.square(weights - prior).sum() / 2
        loss = np.log(total_mass / right_mass).sum() + penalty

        # A candidate's share of all the mass, less its share of the right ones' mass.
        logit_gradient = mass * (np.repeat(1 / total_mass, sizes) - is_right * np.repeat(1 / right_mass, sizes))
        gradient = logit_gradient @ signals + PULL_TO_PRIOR * (weights - prior)
        return loss / len(examples), gradient / spread / len(examples)

    found = minimize(objective, prior * spread, jac=True, method="L-BFGS-B", options={"maxiter": 100, "ftol": 1e-6})
    return np.asarray(found.x / spread, np.float32)
