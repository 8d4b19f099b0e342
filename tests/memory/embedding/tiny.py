"""A small BERT with random weights, and its plain forward pass to check the int8 graph against."""

import json
import math

import numpy as np
from safetensors.numpy import save_file

WORDS = ["[CLS]", "[SEP]", "[UNK]", *"abcdefgh"]
WIDTH, HEADS, WINDOW = 32, 2, 16
LAYER = "encoder.layer.0"
DENSE = {
    **{f"attention.self.{part}": (WIDTH, WIDTH) for part in ("query", "key", "value")},
    "attention.output.dense": (WIDTH, WIDTH),
    "intermediate.dense": (2 * WIDTH, WIDTH),
    "output.dense": (WIDTH, 2 * WIDTH),
}


def _weights():
    shapes = {
        "embeddings.word_embeddings.weight": (len(WORDS), WIDTH),
        "embeddings.position_embeddings.weight": (WINDOW, WIDTH),
        "embeddings.token_type_embeddings.weight": (2, WIDTH),
    }
    for name, shape in DENSE.items():
        shapes |= {f"{LAYER}.{name}.weight": shape, f"{LAYER}.{name}.bias": shape[:1]}
    for name in ("embeddings", f"{LAYER}.attention.output", f"{LAYER}.output"):
        shapes |= {f"{name}.LayerNorm.weight": (WIDTH,), f"{name}.LayerNorm.bias": (WIDTH,)}
    chance = np.random.default_rng(0)
    return {
        name: chance.normal("LayerNorm.weight" in name, 0.2, shape).astype(np.float32) for name, shape in shapes.items()
    }


WEIGHTS = _weights()


def write_model(folder):
    folder.mkdir()
    save_file(WEIGHTS, folder / "model.safetensors")
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "Whitespace"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 0], "sep": ["[SEP]", 1]},
        "model": {"type": "WordLevel", "vocab": {word: n for n, word in enumerate(WORDS)}, "unk_token": "[UNK]"},
    }
    config = {"model_type": "bert", "num_hidden_layers": 1, "num_attention_heads": HEADS, "layer_norm_eps": 1e-12}
    files = {"tokenizer": tokenizer, "config": config, "sentence_bert_config": {"max_seq_length": WINDOW}}
    for name, content in files.items():
        (folder / f"{name}.json").write_text(json.dumps(content))
    return folder


def exact_vector(text):
    def dense(name, x):
        return x @ WEIGHTS[f"{LAYER}.{name}.weight"].T + WEIGHTS[f"{LAYER}.{name}.bias"]

    def norm(name, x):
        x = (x - x.mean(-1, keepdims=True)) / x.std(-1, keepdims=True)
        return x * WEIGHTS[f"{name}.LayerNorm.weight"] + WEIGHTS[f"{name}.LayerNorm.bias"]

    ids = [0, *map(WORDS.index, text.split()), 1]
    tables = (WEIGHTS[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type"))
    words, positions, types = tables
    x = norm("embeddings", words[ids] + positions[: len(ids)] + types[0])
    query, key, value = (
        dense(f"attention.self.{part}", x).reshape(len(ids), HEADS, -1).swapaxes(0, 1)
        for part in ("query", "key", "value")
    )
    scores = np.exp(query @ key.swapaxes(1, 2) / math.sqrt(WIDTH / HEADS))
    attended = (scores / scores.sum(-1, keepdims=True) @ value).swapaxes(0, 1).reshape(x.shape)
    x = norm(f"{LAYER}.attention.output", x + dense("attention.output.dense", attended))
    wide = dense("intermediate.dense", x)
    wide = wide * (1 + np.vectorize(math.erf)(wide / math.sqrt(2))) / 2
    pooled = norm(f"{LAYER}.output", x + dense("output.dense", wide)).mean(0)
    return pooled / np.linalg.norm(pooled)
