"""Makes tiny random models, and records what transformers predicts with them and with a real one.

Usage: reference.py FOLDER MODEL TEXT

FOLDER gets a subfolder for each tiny model, and NAME.json with its predictions for TEXT.
The predictions of MODEL, a name on the hub, go to default.json, and those of qwen2 under
adapter.safetensors to adapted.json. chat.json has the tokens of a conversation, in each of some templates.
"""

import json
import sys
from pathlib import Path

import torch
import transformers
from safetensors.torch import save_file
from tokenizers import Regex, Tokenizer, decoders, models, normalizers, processors, trainers
from tokenizers import pre_tokenizers as splitters
from transformers import AutoModelForCausalLM, AutoTokenizer, LlamaConfig, PretrainedConfig, Qwen2Config

TOKENS_RECORDED = 200
GUESSES_RECORDED = 10
SIZES = {
    "vocab_size": 704,
    "hidden_size": 96,
    "intermediate_size": 160,
    "num_hidden_layers": 2,
    "num_attention_heads": 6,
    "max_position_embeddings": 512,
}
CONVERSATION = [
    {"role": "system", "content": "You fix bugs."},
    {"role": "user", "content": " Why is `a < b` false?\n"},
    {"role": "assistant", "content": "<think>Hm.</think>It is NaN."},
    {"role": "user", "content": "Größer?"},
]
# It has what real templates rely on: trimmed blocks, Python's methods, a namespace and the tokenizer's marks.
TEMPLATE = """{{ bos_token }}
{% set seen = namespace(turns=0) %}
{% for message in messages[1:] %}
    {% if message.role == 'system' %}{{ raise_exception('Too late') }}{% endif %}
    {% set seen.turns = seen.turns + 1 %}
{{ message['role'].upper() ~ seen.turns }}: {{ message.content.split('</think>')[-1] | trim }}{{ eos_token }}
{% endfor %}
{% if add_generation_prompt and not tools %}Mind: {{ messages[0].content | tojson }}{% endif %}"""


def byte_level_tokenizer(text: str) -> Tokenizer:
    """As in Qwen2 and Llama 3, one punctuation mark may join the word after it."""
    words = Regex(r"[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s+(?!\S)|\s+")
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = splitters.Sequence(
        [
            splitters.Split(words, "isolated"),
            splitters.ByteLevel(add_prefix_space=False, use_regex=False),
        ]
    )
    tokenizer.decoder = decoders.ByteLevel()
    alphabet = splitters.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(vocab_size=500, initial_alphabet=alphabet, show_progress=False)
    tokenizer.train_from_iterator([text], trainer)
    return tokenizer


def sentence_piece_tokenizer(text: str) -> Tokenizer:
    """As in Llama 2, with an opening token, an added space and tokens for raw bytes."""
    draft = Tokenizer(models.BPE())
    draft.pre_tokenizer = splitters.Metaspace()
    draft.train_from_iterator([text], trainers.BpeTrainer(vocab_size=250, show_progress=False))
    learned = json.loads(draft.to_str())["model"]
    spellings = ["<s>", *(f"<0x{byte:02X}>" for byte in range(256)), *learned["vocab"]]
    vocabulary = {spelling: token for token, spelling in enumerate(spellings)}
    merges = [tuple(merge) for merge in learned["merges"]]
    tokenizer = Tokenizer(models.BPE(vocabulary, merges, byte_fallback=True))
    tokenizer.add_special_tokens(["<s>"])
    tokenizer.normalizer = normalizers.Sequence([normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")])
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A", special_tokens=[("<s>", 0)])
    return tokenizer


def save_tiny(folder: Path, config: PretrainedConfig, dtype: torch.dtype, shard: str) -> None:
    model = AutoModelForCausalLM.from_config(config)
    # Large enough that every bias, gain and rotation shows in the predictions.
    for name, weight in model.named_parameters():
        if "norm" in name:
            torch.nn.init.uniform_(weight, 0.5, 1.5)
        else:
            torch.nn.init.normal_(weight, std=0.5 if "bias" in name else 0.12)
    model.to(dtype).save_pretrained(folder, max_shard_size=shard)


def save_adapter(source: Path, target: Path) -> torch.nn.Module:
    """Saves a random adapter, and returns the model with it merged into the weights."""
    model = load(source)
    adapter: dict[str, torch.Tensor] = {}
    for name, module in model.named_modules():
        if name.endswith(("v_proj", "down_proj")):
            down, up = 0.15 * torch.randn(module.in_features, 4), 0.15 * torch.randn(4, module.out_features)
            module.weight.data += (down @ up).T
            adapter |= {f"{name}.down": down, f"{name}.up": up}
    save_file(adapter, target)
    return model


def load(source: str | Path) -> torch.nn.Module:
    return AutoModelForCausalLM.from_pretrained(source, dtype=torch.float32)


def record(model: torch.nn.Module, tokens: list[int], target: Path) -> None:
    tokens = tokens[:TOKENS_RECORDED]
    with torch.no_grad():
        best = model(torch.tensor([tokens])).logits[0].log_softmax(-1).topk(GUESSES_RECORDED)
    predictions = {
        "tokens": tokens,
        "guesses": best.indices.tolist(),
        "log_probabilities": best.values.tolist(),
    }
    target.write_text(json.dumps(predictions))


def record_chat(model: str, folder: Path) -> None:
    """Also saves a tiny model with the same tokenizer, whose template a test can change."""
    tokenizer = AutoTokenizer.from_pretrained(model)
    save_tiny(folder / "chat", LlamaConfig(**SIZES | {"vocab_size": len(tokenizer)}), torch.float16, "1GB")
    Tokenizer.from_pretrained(model).save(str(folder / "chat/tokenizer.json"))
    tokens = [
        tokenizer.apply_chat_template(
            CONVERSATION, chat_template=template, add_generation_prompt=True, return_dict=False
        )
        for template in (None, TEMPLATE)
    ]
    record = {"messages": CONVERSATION, "template": TEMPLATE, "tokens": tokens}
    (folder / "chat.json").write_text(json.dumps(record))


def main(folder: Path, default_model: str, text: str) -> None:
    torch.manual_seed(1)
    transformers.logging.disable_progress_bar()
    llama3_rope = {
        "rope_type": "llama3",
        "rope_theta": 500.0,
        "factor": 8.0,
        "low_freq_factor": 1.0,
        "high_freq_factor": 4.0,
        "original_max_position_embeddings": 64,
    }
    linear_rope = {"rope_type": "linear", "rope_theta": 10000.0, "factor": 4.0}
    llama2 = LlamaConfig(**SIZES, attention_bias=True, mlp_bias=True, rope_parameters=linear_rope)
    llama3 = LlamaConfig(**SIZES, num_key_value_heads=2, head_dim=32, rope_parameters=llama3_rope)
    qwen2 = Qwen2Config(**SIZES, num_key_value_heads=1, tie_word_embeddings=True)
    for name, config, dtype, shard, tokenizer in [
        ("llama2", llama2, torch.float16, "1GB", sentence_piece_tokenizer(text)),
        ("llama3", llama3, torch.bfloat16, "200KB", byte_level_tokenizer(text)),
        ("qwen2", qwen2, torch.float32, "1GB", byte_level_tokenizer(text)),
    ]:
        save_tiny(folder / name, config, dtype, shard)
        tokenizer.save(str(folder / name / "tokenizer.json"))
        record(load(folder / name), tokenizer.encode(text).ids, folder / f"{name}.json")

    adapted = save_adapter(folder / "qwen2", folder / "adapter.safetensors")
    record(adapted, tokenizer.encode(text).ids, folder / "adapted.json")

    tokens = Tokenizer.from_pretrained(default_model).encode(text).ids
    record(load(default_model), tokens, folder / "default.json")
    record_chat(default_model, folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], sys.argv[3])
