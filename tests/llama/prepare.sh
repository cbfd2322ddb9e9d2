#!/bin/sh
# Puts llama.cpp's server and a 135M model into .cache/llama. Needs micromamba; does nothing the second time.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
cache=$here/../../.cache/llama
mkdir -p "$cache"

if [ ! -x "$cache/env/bin/llama-server" ]; then
    micromamba create --yes --quiet --prefix "$cache/env" --override-channels --channel conda-forge 'llama.cpp=*=cpu*'
fi

if [ ! -f "$cache/model.gguf" ]; then
    "${PYTHON:-python3}" -m venv "$cache/converter"
    "$cache/converter/bin/pip" install --quiet --disable-pip-version-check gguf huggingface_hub safetensors
    "$cache/converter/bin/python" "$here/make_model.py" "$cache/model.gguf"
    rm -r "$cache/converter"
fi
