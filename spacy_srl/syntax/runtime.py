"""ONNX Runtime, set up to be quiet, lean and safe to fork."""

from __future__ import annotations

import os

# Its official builds keep a device identifier and report to Microsoft, unless this is set before
# they load. Windows' tracing ignores the variable, and heeds the call below.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime  # noqa: E402

onnxruntime.disable_telemetry_events()


def open_session(graph: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # A pool of ONNX Runtime's own would not survive a fork, so threads take whole batches.
    options.intra_op_num_threads = 1
    # Shapes differ from call to call, so plans and pooled buffers would only pile up.
    options.enable_mem_pattern = False
    options.enable_cpu_mem_arena = False
    return onnxruntime.InferenceSession(
        graph,
        options,
        providers=["CPUExecutionProvider"],
        # The fused kernel is several times slower than an addition and a layer norm.
        disabled_optimizers=["SkipLayerNormFusion"],
    )
