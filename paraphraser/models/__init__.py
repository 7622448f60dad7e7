"""Pretrained models, downloaded once and run by onnxruntime."""
