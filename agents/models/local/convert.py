"""Turns published weights into the GGUF file that llama.cpp reads, without torch."""

import base64
import json
import math
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Format
from numpy.typing import NDArray

Json = dict[str, Any]


@dataclass(frozen=True)
class _Tensor:
    """Where a tensor lies in the published file, and what llama.cpp wants made of it."""

    name: str
    shape: tuple[int, ...]
    offset: int
    published: Format
    wanted: Format
    rotary_heads: int | None


def convert(folder: Path, target: Path, progress: Callable[[int, int], None]) -> None:
    """Only one tensor is in memory at a time, so the file's index is written before any is read."""
    config = json.loads((folder / "config.json").read_bytes())
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    source = folder / "model.safetensors"
    tensors = _list_tensors(source, config, len(tokenizer["model"]["vocab"]))
    describe = {"llama": _describe_llama, "bert": _describe_bert}[config["model_type"]]
    with closing(gguf.GGUFWriter(target, config["model_type"])) as writer:
        _describe_shape(writer, config)
        describe(writer, config, tokenizer)
        for tensor in tensors:
            size = _bytes(tensor.shape, tensor.wanted)
            writer.add_tensor_info(tensor.name, tensor.shape, np.dtype("f4"), size, tensor.wanted)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for done, tensor in enumerate(tensors):
            progress(done, len(tensors))
            writer.write_tensor_data(_converted(source, tensor))


def _describe_shape(writer: gguf.GGUFWriter, config: Json) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)


def _describe_llama(writer: gguf.GGUFWriter, config: Json, tokenizer: Json) -> None:
    """SmolLM2, the chat model."""
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    vocabulary, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    _add_tokens(writer, sorted(vocabulary, key=vocabulary.get), tokenizer)
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def _describe_bert(writer: gguf.GGUFWriter, config: Json, tokenizer: Json) -> None:
    """MiniLM, the encoder. llama.cpp calls its kind of tokenizer t5."""
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    writer.add_token_type_count(config["type_vocab_size"])

    tokens, scores = zip(*tokenizer["model"]["vocab"], strict=True)
    writer.add_tokenizer_model("t5")
    _add_tokens(writer, list(tokens), tokenizer)
    writer.add_token_scores(scores)
    if characters := tokenizer["normalizer"]["precompiled_charsmap"]:
        writer.add_precompiled_charsmap(base64.b64decode(characters))
    writer.add_add_space_prefix(True)
    writer.add_remove_extra_whitespaces(True)
    writer.add_bos_token_id(tokens.index("<s>"))
    writer.add_eos_token_id(tokens.index("</s>"))
    writer.add_pad_token_id(tokens.index("<pad>"))
    writer.add_unk_token_id(tokens.index("<unk>"))
    writer.add_add_bos_token(True)
    writer.add_add_eos_token(True)


def _add_tokens(writer: gguf.GGUFWriter, tokens: list[str], tokenizer: Json) -> None:
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens]
    )


def _list_tensors(source: Path, config: Json, tokens: int) -> list[_Tensor]:
    # A safetensors file is the length of a JSON index, that index, and then the numbers.
    with source.open("rb") as file:
        index = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        start = file.tell()
    architecture = gguf.MODEL_ARCH[config["model_type"].upper()]
    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config.get("num_key_value_heads")}
    tensors = []
    for published, entry in index.items():
        name = names.get_name(published, try_suffixes=(".weight", ".bias"))
        if not name or published.startswith("pooler."):  # Vectors are averaged instead.
            continue
        rows, *columns = entry["shape"]
        # BERT adds its position and type tables to other numbers, which needs them unpacked.
        packed = columns and not name.startswith(("position_embd.", "token_types."))
        tensors.append(
            _Tensor(
                name,
                # The table of tokens may be padded with rows that no token has.
                (tokens if name == "token_embd.weight" else rows, *columns),
                start + entry["data_offsets"][0],
                Format[entry["dtype"]],
                Format.Q8_0 if packed else Format.F32,
                heads.get(published.split(".")[-2]),
            )
        )
    return tensors


def _bytes(shape: tuple[int, ...], stored_as: Format) -> int:
    return math.prod(gguf.quant_shape_to_byte_shape(shape, stored_as))


def _converted(source: Path, tensor: _Tensor) -> NDArray[Any]:
    raw = np.fromfile(source, np.uint8, _bytes(tensor.shape, tensor.published), "", tensor.offset)
    weights = gguf.dequantize(raw.reshape(*tensor.shape[:-1], -1), tensor.published)
    if tensor.rotary_heads:
        weights = interleave(weights, tensor.rotary_heads)
    return gguf.quantize(weights, tensor.wanted)


def interleave(weights: NDArray[Any], heads: int) -> NDArray[Any]:
    """Rotary embeddings pair row i with i + half in transformers, but neighbours in llama.cpp."""
    halves = weights.reshape(heads, 2, -1, weights.shape[1])
    return halves.swapaxes(1, 2).reshape(weights.shape)
