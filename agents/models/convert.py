"""Turns SmolLM2's published weights into the GGUF file that llama.cpp reads, without torch."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray


def convert(folder: Path, target: Path, progress: Callable[[int, int], None]) -> None:
    config = json.loads((folder / "config.json").read_bytes())
    writer = gguf.GGUFWriter(target, "llama")
    try:
        _add_shape(writer, config)
        _add_tokenizer(writer, config, json.loads((folder / "tokenizer.json").read_bytes()))
        _add_tensors(writer, config, folder / "model.safetensors", progress)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
    finally:
        writer.close()


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)


def _add_tokenizer(writer: gguf.GGUFWriter, config: dict[str, Any], source: dict[str, Any]) -> None:
    vocabulary = source["model"]["vocab"]
    special = {token["content"] for token in source["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    merges = source["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens]
    )
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def _add_tensors(
    writer: gguf.GGUFWriter,
    config: dict[str, Any],
    file: Path,
    progress: Callable[[int, int], None],
) -> None:
    # A safetensors file is the length of a JSON index, that index, and then the numbers.
    data = np.memmap(file, mode="r")
    start = 8 + int.from_bytes(data[:8].tobytes(), "little")
    index = json.loads(data[8:start].tobytes())
    index.pop("__metadata__", None)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for done, (name, entry) in enumerate(index.items()):
        progress(done, len(index))
        first, last = entry["data_offsets"]
        raw = np.asarray(data[start + first : start + last])
        weights = gguf.dequantize(raw, gguf.GGMLQuantizationType[entry["dtype"]])
        weights = weights.reshape(entry["shape"])
        if count := heads.get(name.split(".")[-2]):
            weights = interleave(weights, count)
        kind = gguf.GGMLQuantizationType["Q8_0" if weights.ndim == 2 else "F32"]
        known_as = names.get_name(name, try_suffixes=(".weight",)) or name
        writer.add_tensor(known_as, gguf.quantize(weights, kind), raw_dtype=kind)


def interleave(weights: NDArray[Any], heads: int) -> NDArray[Any]:
    """Rotary embeddings pair row i with i + half in transformers, but neighbours in llama.cpp."""
    halves = weights.reshape(heads, 2, -1, weights.shape[1])
    return halves.swapaxes(1, 2).reshape(weights.shape)
