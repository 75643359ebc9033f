"""Times semantic-router for routing_speed.py. It runs in the peer's own environment:

python -m venv PEER
PEER/bin/pip install semantic-router==1.1.1 onnxruntime tokenizers huggingface-hub

The first line of input is JSON of routes. Each further line is a JSON list of queries, and is
answered with a list of the seconds that each took.
"""

import json
import sys
import time

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from semantic_router import IndexedRouter, Route
from semantic_router.encoders import DenseEncoder
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"


def make_encoder():
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.no_padding()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"), options)

    def embed(text):
        ids = np.array([tokenizer.encode(text).ids])
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        vector = session.run(None, feed)[0][0].mean(axis=0)
        return (vector / np.linalg.norm(vector)).tolist()

    class Encoder(DenseEncoder):
        def __call__(self, docs):
            return [embed(text) for text in docs]

    return Encoder(name=MODEL)


def main():
    examples = json.loads(input())
    routes = [Route(name=name, utterances=texts) for name, texts in examples.items()]
    router = IndexedRouter(encoder=make_encoder(), routes=routes, top_k=5)
    for line in sys.stdin:
        seconds = []
        for query in json.loads(line):
            started = time.perf_counter()
            router(query)
            seconds.append(time.perf_counter() - started)
        print(json.dumps(seconds), flush=True)


if __name__ == "__main__":
    main()
