"""Which device and number format to compute with."""

import ctypes
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import torch

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # glibc's numbers for mallopt
_GIGABYTE, _GLIBC_LARGEST_DEFAULT = 2**30, 32 * 2**20


@cache
def device() -> torch.device:
    """An NVIDIA GPU if there is one, or else Apple's, or else the processor."""
    if torch.cuda.is_available():
        # cuDNN's attention builds a plan for each new shape, and our batches have hundreds.
        torch.backends.cuda.enable_cudnn_sdp(False)
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def device_name() -> str:
    """The device and its number format, for a person to read."""
    name = torch.cuda.get_device_name() if device().type == "cuda" else device().type.upper()
    return f"{name} ({'bf16' if has_native_bf16() else 'float32'})"


def is_gpu() -> bool:
    return device().type != "cpu"


@cache
def has_native_bf16() -> bool:
    """Whether the device has bf16 itself. Emulated, it is several times slower than float32."""
    if device().type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return not is_gpu() and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def autocast() -> torch.autocast:
    """Compute in bf16 where the device has it."""
    return torch.autocast(device().type, torch.bfloat16, enabled=has_native_bf16())


@contextmanager
def reusing_memory() -> Iterator[None]:
    """Keep freed tensors' pages, which glibc would give back and fault in again at every step."""
    if platform.libc_ver()[0] != "glibc":
        yield
        return
    libc = ctypes.CDLL(None)
    for option in (_TRIM_THRESHOLD, _MMAP_THRESHOLD):
        libc.mallopt(option, _GIGABYTE)
    try:
        yield
    finally:
        for option in (_TRIM_THRESHOLD, _MMAP_THRESHOLD):
            libc.mallopt(option, _GLIBC_LARGEST_DEFAULT)
        libc.malloc_trim(0)
