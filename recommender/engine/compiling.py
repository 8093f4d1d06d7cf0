"""How kernels are compiled."""

from collections.abc import Callable
from typing import Any

from numba import njit

# Kernels never allocate, so reference counting is off (`_nrt`): with it, each slice of a shared
# array is an atomic write that threads fight over. NumPy's error model drops the check before
# each division, which would stop loops from being vectorised.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False}
_INNER: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
# Sums may be reordered and fused, which lets them be vectorised. NaN keeps its meaning.
_REORDER = {"reassoc", "contract", "nsz"}

Decorator = Callable[[Callable[..., Any]], Any]

# Called from Python and cached on disk. Numba renews the cache when the kernel's own file
# changes, but not when only a step in another file does: delete `__pycache__` after such an edit.
kernel: Decorator = njit(cache=True, no_cfunc_wrapper=True, fastmath=False, **_OPTIONS)
# Called from kernels only, and cached as part of them.
step: Decorator = njit(fastmath=False, **_OPTIONS, **_INNER)
reordering_step: Decorator = njit(fastmath=_REORDER, **_OPTIONS, **_INNER)
