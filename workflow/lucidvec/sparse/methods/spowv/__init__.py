"""SPOWV (Faruqui et al. 2015): paper 1's equation 1, solved, with signed codes."""

from typing import ClassVar, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from lucidvec.compute.arrays import Array
from lucidvec.errors import optional_import
from lucidvec.sparse.methods.base import Context, MethodSettings, Weights


class Settings(MethodSettings):
    penalty: float = Field(0.05, alias="lambda", gt=0, description="λ in ½‖x − aD‖² + λ‖a‖₁: half the paper's.")
    tau: float = Field(0, ge=0, description="The paper's penalty on the atoms, per word; 0 bounds their length.")
    epochs: int = Field(3, ge=1, description="Passes over the words.")
    backend: Literal["torch", "spams"] = Field("torch", description="Whose solver fits it.")

    is_nonnegative: ClassVar[bool] = False

    @model_validator(mode="after")
    def _spams_is_plain(self) -> Self:
        if self.backend == "spams" and (self.tau or self.active):
            raise ValueError("`tau` and `active` need `backend: torch`.")
        return self


def fit(vectors: Array, settings: Settings, context: Context) -> tuple[Array, Weights]:
    if settings.backend == "spams":
        return _fit_with_spams(vectors, settings, context)
    from lucidvec.sparse import tensors
    from lucidvec.sparse.methods.spowv import lasso

    options = settings.model_dump(include={"epochs", "tau", "active"})
    codes, model = lasso.learn(
        *tensors.start(vectors, context),
        settings.dims,
        settings.penalty,
        nonnegative=settings.is_nonnegative,
        **options,
    )
    return tensors.to_array(codes), {"atoms": tensors.to_array(model.atoms), "penalty": np.array(model.penalty)}


def encode(vectors: Array, settings: Settings, weights: Weights) -> Array:
    import torch

    from lucidvec.sparse.methods.spowv.lasso import Lasso

    model = Lasso(torch.tensor(weights["atoms"]), float(weights["penalty"]), settings.is_nonnegative)
    return model.encode(torch.tensor(vectors)).numpy()


def _fit_with_spams(vectors: Array, settings: Settings, context: Context) -> tuple[Array, Weights]:
    spams = optional_import("spams")
    columns, batch = np.asfortranarray(vectors.T), min(512, len(vectors))
    shared = {"lambda1": settings.penalty, "numThreads": context.threads}
    start = vectors[
        np.random.default_rng(context.seed).choice(len(vectors), settings.dims, replace=settings.dims > len(vectors))
    ]
    steps = settings.epochs * -(-len(vectors) // batch)
    atoms = spams.trainDL(
        columns,
        D=np.asfortranarray(start.T),
        K=settings.dims,
        iter=steps,
        batchsize=batch,
        posAlpha=settings.is_nonnegative,
        verbose=False,
        **shared,
    )
    codes = spams.lasso(columns, D=atoms, pos=settings.is_nonnegative, **shared)
    return codes.T.toarray(), {"atoms": np.ascontiguousarray(atoms.T), "penalty": np.array(settings.penalty)}
