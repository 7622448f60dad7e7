"""Pretrained models, downloaded once and run by onnxruntime."""

import os

# onnxruntime otherwise keeps a device id and usage events for Microsoft. It looks on import.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
