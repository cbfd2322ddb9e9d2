"""Downloads SmolLM2 and saves it in llama.cpp's format, at the path given. The usual converter needs PyTorch."""

import json
import sys
import tempfile
from pathlib import Path

import gguf
import numpy
import safetensors
from huggingface_hub import hf_hub_download

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")


def describe_network(writer, config):
    for add, key in (
        (writer.add_context_length, "max_position_embeddings"),
        (writer.add_block_count, "num_hidden_layers"),
        (writer.add_head_count, "num_attention_heads"),
        (writer.add_head_count_kv, "num_key_value_heads"),
        (writer.add_embedding_length, "hidden_size"),
        (writer.add_feed_forward_length, "intermediate_size"),
        (writer.add_layer_norm_rms_eps, "rms_norm_eps"),
        (writer.add_rope_freq_base, "rope_theta"),
    ):
        add(config[key])


def add_vocabulary(writer, folder):
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    by_id = {number: token for token, number in tokenizer["model"]["vocab"].items()}
    kinds = [gguf.TokenType.NORMAL] * len(by_id)
    for added in tokenizer["added_tokens"]:
        kinds[added["id"]] = gguf.TokenType.CONTROL
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([by_id[number] for number in range(len(by_id))])
    writer.add_token_types(kinds)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def add_weights(writer, folder, config):
    names = gguf.TensorNameMap(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    for name, stored in safetensors.deserialize((folder / "model.safetensors").read_bytes()):
        assert stored["dtype"] == "BF16"  # the upper half of a float32
        bits = numpy.frombuffer(stored["data"], numpy.uint16).astype(numpy.uint32) << 16
        weights = bits.view(numpy.float32).reshape(stored["shape"])
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            # Rotary embedding pairs each row with the one half a head further on. llama.cpp pairs neighbours.
            rows = numpy.arange(len(weights)).reshape(-1, 2, head_size // 2)
            weights = weights[rows.transpose(0, 2, 1).ravel()]
        precision = numpy.float32 if weights.ndim == 1 else numpy.float16
        writer.add_tensor(f"{names[name.removesuffix('.weight')]}.weight", weights.astype(precision))


def main(target):
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        folder = Path(scratch)
        for name in FILES:
            hf_hub_download(MODEL, name, local_dir=folder)
        config = json.loads((folder / "config.json").read_bytes())
        writer = gguf.GGUFWriter(folder / target.name, "llama")
        describe_network(writer, config)
        add_vocabulary(writer, folder)
        add_weights(writer, folder, config)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()
        (folder / target.name).replace(target)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
