"""Whether a finding is present, and whose it is, by the ConText approach (Harkema et al. 2009)."""

from lucidvec.mapping.context.judge import Assertion, Context, Status, Subject
from lucidvec.mapping.context.units import Span

__all__ = ["Assertion", "Context", "Span", "Status", "Subject"]
