"""Dictionary learning with an L1 penalty, for all words at once as matrix products.

Minimises ½‖x − aD‖² + λ‖a‖₁ over codes a and dictionary D. Codes come from ADMM, warm-started from one pass to
the next; atoms from block coordinate descent on running statistics (Mairal et al. 2010).
"""

from dataclasses import dataclass

import torch
from torch import Tensor

from lucidvec.compute.arrays import blocks
from lucidvec.compute.progress import track
from lucidvec.sparse.tensors import batches, has_bfloat16, sample_directions, unit

BATCH_WORDS = 2000
STEPS_PER_VISIT, FINAL_STEPS, COLD_STEPS = 5, 8, 60
RELAXATION = 1.7
MEMORY = 0.7  # weight of earlier batches in the atoms' statistics
MIN_UPDATES = 24  # of the atoms, however few the words


@dataclass
class Lasso:
    atoms: Tensor
    penalty: float
    nonnegative: bool

    def solve(self, words: Tensor, state: Tensor, steps: int, rough: bool = False) -> tuple[Tensor, Tensor]:
        """The codes, and the new state: codes plus scaled multipliers, which is all that ADMM must remember.

        `rough` allows products in bfloat16, which is enough for learning the atoms.
        """
        gram = self.atoms.T @ self.atoms
        rho = 1.2 * gram.trace() / len(self.atoms)
        inverse = torch.linalg.solve(gram + rho * torch.eye(len(gram), device=gram.device), self.atoms.T)
        bound = self.penalty / float(rho)
        floor = None if self.nonnegative else -bound
        codes, kind = torch.empty_like(state), torch.bfloat16 if rough and has_bfloat16(words) else words.dtype
        atoms, inverse = self.atoms.to(kind), inverse.to(kind)
        for block in blocks(len(words), 512 if words.is_cpu else 2**16):  # on a processor, stay in cache
            x, w = words[block].to(kind), state[block]
            for _ in range(steps):
                multipliers = w.clamp(floor, bound)
                residual = torch.addmm(x, w.add(multipliers, alpha=-2).to(kind), atoms, alpha=-1)
                w.add_(multipliers.sub_(residual @ inverse), alpha=-RELAXATION)
            codes[block] = w - w.clamp(floor, bound)
        return codes, state

    def encode(self, words: Tensor) -> Tensor:
        return self.solve(words, words.new_zeros(len(words), len(self.atoms)), COLD_STEPS)[0]


def learn(
    words: Tensor,
    generator: torch.Generator,
    dims: int,
    penalty: float,
    *,
    epochs: int,
    nonnegative: bool,
    tau: float = 0,
    active: int | None = None,
) -> tuple[Tensor, Lasso]:
    """Atoms have length at most one; or with `tau`, pay ½ tau ‖D‖² per word. `active` steers the penalty."""
    lasso = Lasso(sample_directions(words, dims, generator), penalty, nonnegative)
    state = words.new_zeros(len(words), dims)
    usage, targets = words.new_zeros(dims, dims), torch.zeros_like(lasso.atoms)
    size, seen = min(BATCH_WORDS, max(256, len(words) // 8)), 0.0
    for _ in track(range(max(epochs, -(-MIN_UPDATES * size // max(len(words), size)))), "passes"):
        for rows in batches(words, size, generator):
            codes, state[rows] = lasso.solve(words[rows], state[rows], STEPS_PER_VISIT, rough=True)
            usage.addmm_(codes.T, codes, beta=MEMORY)
            targets.addmm_(codes.T, words[rows], beta=MEMORY)
            seen = MEMORY * seen + len(rows)
            _update_atoms(lasso.atoms, usage, targets, tau * seen)
            if active:
                _steer(lasso, codes, active)
    for _ in range(8 if active else 0):
        _steer(lasso, lasso.encode(words[:: 1 + len(words) // 500]), active or 0)
    return lasso.solve(words, state, FINAL_STEPS * (5 if active or tau else 1))[0], lasso


def _update_atoms(atoms: Tensor, usage: Tensor, targets: Tensor, ridge: float) -> None:
    """A few atoms at a time. Dividing by their row sums keeps the joint step from overshooting."""
    for block in blocks(len(atoms), max(1, len(atoms) // 20)):
        curvature = usage[block, block].abs().sum(dim=1, keepdim=True) + ridge + 1e-8
        moved = atoms[block] + (targets[block] - usage[block] @ atoms - ridge * atoms[block]) / curvature
        atoms[block] = torch.where(curvature > ridge + 2e-8, moved, atoms[block]) if ridge else unit(moved)


def _steer(lasso: Lasso, codes: Tensor, active: int) -> None:
    found = float(codes.count_nonzero()) / len(codes)
    lasso.penalty *= min(max((found + 0.1) / (active + 0.1), 0.25), 4) ** 0.4
