"""Loads and validates a Hugging Face language model."""

from functools import lru_cache
from pathlib import Path

import numpy as np
import transformers
from transformers.models.auto.modeling_auto import MODEL_FOR_MASKED_LM_MAPPING_NAMES

from ceskevety_tui.core.errors import ModelError
from ceskevety_tui.models.device import select_device
from ceskevety_tui.models.huggingface.hub import describe_missing_files
from ceskevety_tui.models.huggingface.model import LanguageModel
from ceskevety_tui.models.huggingface.optimization import optimize_model

PROBE_TEXT = "A small boat came down the river, and the two men on the bank ran to meet it."
MAX_ADDED_TOKENS = 64
"""How many special tokens a tokenizer may have beyond the rows of the embedding table."""


@lru_cache(maxsize=2)
def load_model(directory: Path, name: str) -> LanguageModel:
    """Return the model in `directory`, optimized and on the best device. `name` is used in error messages."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    if missing_files := describe_missing_files(directory):
        raise ModelError(f"{name} lacks {missing_files}; complete its directory, or choose another --model")
    safe_options = {"trust_remote_code": False, "local_files_only": True}
    device, dtype = select_device()
    try:
        config = transformers.AutoConfig.from_pretrained(directory, **safe_options)
        is_masked = config.model_type in MODEL_FOR_MASKED_LM_MAPPING_NAMES and not getattr(config, "is_decoder", False)
        model_class = transformers.AutoModelForMaskedLM if is_masked else transformers.AutoModelForCausalLM
        network, loading_info = model_class.from_pretrained(
            directory, dtype=dtype, use_safetensors=True, output_loading_info=True, **safe_options
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(directory, **safe_options)
        model = LanguageModel(network.to(device).eval(), tokenizer, is_masked)
        if loading_info["missing_keys"] or config.is_encoder_decoder:
            raise ModelError(f"{name} is not a causal or masked language model; choose another --model")
        [probe_ids] = model.encode_texts([PROBE_TEXT])
        is_empty = len(set(probe_ids) - set(tokenizer.all_special_ids)) < PROBE_TEXT.count(" ") / 2
        if is_empty or len(tokenizer) > len(network.get_input_embeddings().weight) + MAX_ADDED_TOKENS:
            raise ModelError(f"the tokenizer of {name} is empty or does not match its weights; choose another --model")
        with model.lock_for_inference():
            optimize_model(model, np.array([model.start_id, *probe_ids]))
    except ModelError:
        raise
    except Exception as error:  # Transformers, tokenizers and safetensors have no common exception type.
        cause = str(error).strip().partition("\n")[0][:160]
        raise ModelError(f"{name} cannot be loaded as a language model ({cause}); choose another --model") from error
    return model
