//! The language model: its files, ONNX graph, inference and decoding.
