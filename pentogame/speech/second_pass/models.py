"""Finds a Whisper model by name or folder, and brings it into the form that CTranslate2 runs.

CTranslate2's own converter needs PyTorch, so the weights of OpenAI's releases are copied over here.
"""

import hashlib
import json
import re
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from pentogame import locations
from pentogame.errors import InputError
from pentogame.storage import file_name_part

DEFAULT_MODEL = "openai/whisper-small"
TOKENIZER = "tokenizer.json"

Report = Callable[[str, float | None], None]
"""Is told what is being done, and the share of it that is finished if that is known."""

_WEIGHTS = "model.safetensors"
_CONVERTED_WEIGHTS = "model.bin"
RELEASED_FILES = ("config.json", "generation_config.json", TOKENIZER, _WEIGHTS)
_LARGE_BYTES = 20_000_000  # only the weights are worth a bar
_SIZE = re.compile(r"(tiny|base|small|medium)(\.en)?|large(-v[23])?(-turbo)?")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")


def model_name(given: str) -> str:
    """The name that a layer records. Of a folder, it leaves out where that lies."""
    if Path(given).expanduser().is_dir():
        return Path(given).expanduser().resolve().name
    return f"openai/whisper-{given}" if _SIZE.fullmatch(given) else given


def runnable_model(given: str, report: Report) -> Path:
    """Return the folder for CTranslate2. The first time, fetch and convert the model."""
    folder = Path(given).expanduser()
    if folder.is_dir():
        return _from_folder(folder, report)
    name = model_name(given)
    if not _HUB_NAME.fullmatch(name):
        raise InputError(
            f"{given}: there is no such folder. A model is a folder, a size such as small, or a "
            f"name on huggingface.co such as {DEFAULT_MODEL}."
        )
    converted = _models_folder() / name.replace("/", "--")
    if not converted.is_dir():
        _convert(_fetch(name, report), converted, report)
    return converted


def token_ids(folder: Path) -> dict[str, int]:
    tokenizer = json.loads((folder / TOKENIZER).read_bytes())
    special = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    return {**tokenizer["model"]["vocab"], **special}


def _models_folder() -> Path:
    return locations.data_folder() / "whisper-models"


def _from_folder(folder: Path, report: Report) -> Path:
    if (folder / _CONVERTED_WEIGHTS).is_file() and (folder / TOKENIZER).is_file():
        return folder
    if missing := [name for name in RELEASED_FILES if not (folder / name).is_file()]:
        raise InputError(
            f"{folder}: it is no Whisper model, as it lacks {', '.join(missing)}. A model for "
            f"CTranslate2, with {_CONVERTED_WEIGHTS} and {TOKENIZER}, also works."
        )
    weights = (folder / _WEIGHTS).stat()
    identity = ascii((folder.resolve(), weights.st_size, weights.st_mtime_ns))
    digest = hashlib.sha256(identity.encode()).hexdigest()[:12]
    converted = _models_folder() / f"{file_name_part(folder.resolve().name)}-{digest}"
    if not converted.is_dir():
        _convert(folder, converted, report)
    return converted


def _fetch(name: str, report: Report) -> Path:
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    activity = f"Fetching {name}"
    interruptions: list[Exception] = []

    class Bar(tqdm):  # type: ignore[misc]
        """Hands the client's progress on, and draws nothing."""

        def __init__(self, *arguments: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*arguments, **{**options, "disable": False, "leave": False})

        def display(self, *_: object, **__: object) -> None:
            if (self.total or 0) < _LARGE_BYTES or interruptions:
                return
            try:
                report(activity, self.n / self.total)
            except Exception as interruption:  # the user has stopped the job
                interruptions.append(interruption)
                raise

    report(activity, None)
    try:
        paths = [hf_hub_download(name, file, tqdm_class=Bar) for file in RELEASED_FILES]
    except Exception as error:  # the client's errors share no base class
        if interruptions:
            raise interruptions[0] from None
        reason = error.__cause__ or error
        cause = (str(reason).strip().splitlines() or [type(reason).__name__])[0]
        raise InputError(
            f"{name}: cannot fetch it from huggingface.co ({cause.rstrip('.')}). Check the name "
            f"and the connection, or give a folder that holds {', '.join(RELEASED_FILES)}."
        ) from error
    return Path(paths[-1]).parent


def _convert(source: Path, target: Path, report: Report) -> None:
    """The target appears whole or not at all."""
    from safetensors import SafetensorError

    report("Preparing the model, once", None)
    try:
        spec = _read_model(source)
    except (KeyError, OSError, SafetensorError, TypeError, ValueError) as error:
        raise InputError(f"{source}: it is damaged, or no Whisper model ({error!r})") from error
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as scratch:
            draft = Path(scratch) / "model"
            draft.mkdir()
            spec.save(str(draft))
            shutil.copyfile(source / TOKENIZER, draft / TOKENIZER)
            draft.rename(target)
    except OSError as error:
        if not target.is_dir():  # else another program was quicker
            raise InputError(f"{target}: cannot write there: {error.strerror}") from error


def _read_model(source: Path) -> Any:
    from ctranslate2.specs import WhisperSpec
    from safetensors.numpy import load_file

    config, generation = (json.loads((source / name).read_bytes()) for name in RELEASED_FILES[:2])
    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    _copy_weights(load_file(source / _WEIGHTS), spec)
    ids = token_ids(source)
    tokens = sorted(ids, key=ids.__getitem__)
    timestamps = [f"<|{step * 0.02:.2f}|>" for step in range(config["vocab_size"] - len(tokens))]
    spec.register_vocabulary(tokens + timestamps)
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.validate()
    spec.optimize(quantization="int8_float32")
    return spec


def _copy_weights(weights: dict[str, Any], spec: Any) -> None:
    def linear(target: Any, *names: str) -> None:
        """Several layers are stacked into one. Those for keys have no bias."""
        matrices = [weights[f"model.{name}.weight"] for name in names]
        no_bias = np.zeros(len(matrices[0]), matrices[0].dtype)
        target.weight = np.concatenate(matrices)
        target.bias = np.concatenate([weights.get(f"model.{name}.bias", no_bias) for name in names])

    def norm(target: Any, name: str) -> None:
        target.gamma = weights[f"model.{name}.weight"]
        target.beta = weights[f"model.{name}.bias"]

    linear(spec.encoder.conv1, "encoder.conv1")
    linear(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = weights["model.decoder.embed_tokens.weight"]
    spec.decoder.projection.weight = spec.decoder.embeddings.weight
    for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.position_encodings.encodings = weights[f"model.{side}.embed_positions.weight"]
        norm(stack.layer_norm, f"{side}.layer_norm")
        for number, layer in enumerate(stack.layer):
            at = f"{side}.layers.{number}"
            own = layer.self_attention
            linear(own.linear[0], *(f"{at}.self_attn.{part}_proj" for part in "qkv"))
            linear(own.linear[1], f"{at}.self_attn.out_proj")
            norm(own.layer_norm, f"{at}.self_attn_layer_norm")
            linear(layer.ffn.linear_0, f"{at}.fc1")
            linear(layer.ffn.linear_1, f"{at}.fc2")
            norm(layer.ffn.layer_norm, f"{at}.final_layer_norm")
            if side == "decoder":
                cross = layer.attention
                linear(cross.linear[0], f"{at}.encoder_attn.q_proj")
                linear(cross.linear[1], *(f"{at}.encoder_attn.{part}_proj" for part in "kv"))
                linear(cross.linear[2], f"{at}.encoder_attn.out_proj")
                norm(cross.layer_norm, f"{at}.encoder_attn_layer_norm")
