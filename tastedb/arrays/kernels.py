"""`@kernel`: numba's `njit`, free of the GIL, with a cache that cannot go stale.

numba's own cache looks only at a kernel's file, so it misses a change to a callee in another, and
it fails where the install is read-only. Here the cache's folder is named by the hash of all the
code that the kernel's module imports.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, overload

import numpy as np
from numba import types
from numba.core import caching, cgutils
from numba.core.registry import CPUDispatcher

from tastedb.arrays.bits import intrinsic
from tastedb.pipeline.cache import cache_folder, digest
from tastedb.pipeline.code import code_hash
from tastedb.pipeline.signals import stops_deferred

NEVER_COMPILED = ("tastedb.pipeline", "tastedb.warehouse")


@overload
def kernel[F: Callable[..., Any]](function: F) -> F: ...
@overload
def kernel[F: Callable[..., Any]](**options: Any) -> Callable[[F], F]: ...
def kernel(function: Any = None, signature: str = "", **options: Any) -> Any:
    """With a `signature`, callers' arguments are converted to it, so it is compiled only once."""
    if function is None:
        return partial(kernel, signature=signature, **options)
    compiled = _Kernel(function, options)
    if signature:
        compiled.compile(signature)
        compiled.disable_compile()
    return compiled


class _Kernel(CPUDispatcher):
    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        always = {"nopython": True, "nogil": True, "no_cfunc_wrapper": True}
        super().__init__(function, targetoptions=always | options)
        self._cache = _Cache(function)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        # numba runs Python code to return an array, and crashes if Ctrl-C raises in that code.
        with stops_deferred():
            return super().__call__(*arguments, **keywords)

    def get_call_template(self, args: Any, kws: Any) -> Any:
        """numba would compile a kernel anew for each constant that another kernel passes it."""
        return super().get_call_template([types.unliteral(kind) for kind in args], kws)


@intrinsic
def borrowed(typing_context: Any, argument: Any) -> Any:
    """A kernel's argument, an array or a tuple of them, with no count of its references.

    numba counts atomically whenever an array is sliced or passed on, which can cost more than the
    work. The caller's own reference keeps the memory, so no part of the result may be returned.
    """

    def uncounted(context: Any, builder: Any, kind: Any, value: Any) -> Any:
        if isinstance(kind, types.Array):
            array = context.make_array(kind)(context, builder, value)
            array.meminfo = array.meminfo.type(None)
            return array._getvalue()
        if hasattr(kind, "types"):
            fields = zip(kind.types, cgutils.unpack_tuple(builder, value), strict=True)
            return context.make_tuple(
                builder, kind, [uncounted(context, builder, *f) for f in fields]
            )
        return value

    return argument(argument), lambda context, builder, _, values: uncounted(
        context, builder, argument, *values
    )


@cache
def _folder_of(module: str) -> str:
    version = digest(code_hash([module], NEVER_COMPILED), np.__version__)
    return str(cache_folder() / f"{module}-{version}")


class _Locator(caching.CacheImpl._locator_classes[1]):  # type: ignore[misc,valid-type]
    """In place of the locator that uses `__pycache__`, whose name differs between releases."""

    def __init__(self, py_func: Any, py_file: str) -> None:
        super().__init__(py_func, py_file)
        self._cache_path = _folder_of(py_func.__module__)

    def get_source_stamp(self) -> str:
        return ""

    def get_disambiguator(self) -> str:
        return ""


class _Implementation(caching.CompileResultCacheImpl):
    _locator_classes = [_Locator]  # noqa: RUF012


class _Cache(caching.FunctionCache):
    _impl_class = _Implementation
