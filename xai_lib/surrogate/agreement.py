"""The first edition had `Fidelity` here, and programs may still import it from here."""

from xai_lib.surrogate.fidelity import Fidelity as Fidelity
