"""The training loop, for a CPU or a GPU. Its schedule follows the clock, and it can resume."""

import logging
import pickle
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from time import monotonic

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.data import DataLoader

from spacy_refchoice.document import Document
from spacy_refchoice.encoder.modules.model import EncoderModel
from spacy_refchoice.encoder.modules.torch_network import TorchNetwork
from spacy_refchoice.encoder.windows import WindowSplitter

from .config import TrainingConfig
from .evaluation import measure_conll_f1
from .losses import compute_losses
from .processes import get_worker_count
from .pruning import make_pruner
from .sampling import BatchStream, StoredExample

logger = logging.getLogger(__name__)
_MIN_CHECKPOINT_COUNT = 3
_MAX_CHECKPOINT_INTERVAL = 1200
_MAX_GRADIENT_NORM = 2.0
#: The range of the schedule over which the pruned fractions rise from 0 to their final values.
_PRUNING_PHASE = (0.1, 0.45)
#: Larger activations are penalized, because they coarsen int8 quantization.
_MAX_ACTIVATION = 6.0
_ACTIVATION_PENALTY_INTERVAL = 6


class Trainer:
    """teacher_vectors: The table that `TrainingExample.vector_rows` indexes."""

    def __init__(
        self, model: EncoderModel, config: TrainingConfig, teacher_vectors: Tensor | None = None
    ) -> None:
        self.model, self.config, self.teacher_vectors = model, config, teacher_vectors
        self.optimizer = _make_optimizer(model, config)
        mask_tokens = map(model.tokenizer.token_to_id, ("[MASK]", "<mask>"))
        self.mask_id = next(token_id for token_id in mask_tokens if token_id is not None)
        self.step_count = self.word_count = 0
        # cuDNN plans the unit head's convolution again for every new batch shape.
        torch.backends.cudnn.enabled = False
        torch.set_float32_matmul_precision("high")
        self.progress = 0.0

    def train(
        self,
        corpora: dict[str, list[StoredExample]],
        dev: list[Document],
        checkpoint: Path,
    ) -> None:
        """Run the schedule, or its remainder if `checkpoint` exists."""
        seconds = self.config.seconds
        if checkpoint.exists():
            self._load_checkpoint(checkpoint)
        self.pruners = {
            unit_type: make_pruner(self.model.backbone, unit_type)
            for unit_type in self.config.pruned_fractions
        }
        stream = BatchStream(
            corpora, self.config, self.make_network().window_splitter, self.model.labels
        )
        worker_count = get_worker_count(self.config.device) - 1
        loader = DataLoader(stream, batch_size=None, num_workers=worker_count, collate_fn=bytes)
        interval = min(1 / _MIN_CHECKPOINT_COUNT, _MAX_CHECKPOINT_INTERVAL / seconds)
        start, saved_progress = None, self.progress
        history: dict[str, list[Tensor]] = defaultdict(list)
        for pickled in loader:
            start = start or monotonic() - self.progress * seconds
            self.progress = (monotonic() - start) / seconds
            if self.progress >= 1:
                break
            for task, loss in self._update_model(self._load_batch(pickled)).items():
                history[task].append(loss.detach())
            if self.progress - saved_progress > interval:
                self._save_checkpoint(checkpoint)
                self._log_progress(history, dev)
                saved_progress = self.progress
        self._save_checkpoint(checkpoint)
        self._log_progress(history, dev)

    def make_network(self) -> TorchNetwork:
        size, context = self.config.window_size, self.config.window_context
        return TorchNetwork(
            self.model, WindowSplitter(self.model.tokenizer, size=size, context=context)
        )

    def _load_batch(self, pickled: bytes) -> dict[str, Tensor]:
        batch = {name: torch.from_numpy(array) for name, array in pickle.loads(pickled).items()}
        is_masked = (torch.rand(len(batch["pieces"])) < self.config.mask_rate) & (
            batch["shapes"] > 0
        )
        batch["pieces"].masked_fill_(is_masked, self.mask_id)
        return {name: t.to(self.config.device, non_blocking=True) for name, t in batch.items()}

    def _update_model(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        config, word_count = self.config, len(batch["first_pieces"])
        losses = self._compute_losses(batch)
        total = torch.stack(
            [config.loss_weights[task] * loss for task, loss in losses.items()]
        ).sum()
        (total / word_count).backward()
        norm = nn.utils.clip_grad_norm_(self.model.parameters(), _MAX_GRADIENT_NORM, foreach=True)
        # As under a gradient scaler, the fused optimizer skips the step where `found_inf` is 1.
        vars(self.optimizer)["found_inf"] = (~norm.isfinite()).float()
        scale = np.interp(self.progress, (0, config.warmup_fraction, 1), (0, 1, 0))
        for group in self.optimizer.param_groups:
            group["lr"] = group["peak_lr"] * float(scale)
        self.optimizer.step()
        for unit_type, fraction in config.pruned_fractions.items():
            current = np.interp(self.progress, _PRUNING_PHASE, (0, fraction))
            self.pruners[unit_type].prune_units(float(current))
        self.optimizer.zero_grad()
        self.step_count += 1
        self.word_count += word_count
        return {task: loss.detach() / word_count for task, loss in losses.items()}

    def _compute_losses(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        config, backbone = self.config, self.model.backbone
        is_penalized = self.step_count % _ACTIVATION_PENALTY_INTERVAL == 0
        is_penalized &= "activations" in config.loss_weights
        with _record_activation_penalties(backbone.layers if is_penalized else None) as penalties:
            vectors = backbone(batch, config.backbone_dropout)
        losses = compute_losses(self.model, batch, functional.dropout(vectors, config.head_dropout))
        if penalties:
            losses["activations"] = torch.stack(penalties).sum()
        if self.teacher_vectors is not None:
            rows = batch["vector_rows"]
            errors = (vectors - self.teacher_vectors[rows.clamp(min=0)]).square().mean(dim=1)
            losses["vectors"] = (errors * (rows >= 0)).sum()
        return losses

    def _log_progress(self, history: dict[str, list[Tensor]], dev: list[Document]) -> None:
        score = measure_conll_f1(self.make_network(), dev)
        means = " ".join(f"{task} {torch.stack(v).mean():.3f}" for task, v in history.items())
        counts = self.step_count, self.word_count / 1e6
        logger.info("step %d, %.1fM words: dev CoNLL F1 %.2f; %s", *counts, score, means)
        history.clear()

    def _save_checkpoint(self, path: Path) -> None:
        state = {
            "weights": self.model.get_trainable_weights(),
            "optimizer": self.optimizer.state_dict(),
            "counters": (self.progress, self.step_count, self.word_count),
        }
        path.parent.mkdir(parents=True, exist_ok=True)
        torch.save(state, path.with_suffix(".partial"))
        path.with_suffix(".partial").replace(path)

    def _load_checkpoint(self, path: Path) -> None:
        state = torch.load(path, map_location=self.config.device)
        self.model.load_trainable_weights(state["weights"])
        self.optimizer.load_state_dict(state["optimizer"])
        self.progress, self.step_count, self.word_count = state["counters"]


def _make_optimizer(model: EncoderModel, config: TrainingConfig) -> torch.optim.Optimizer:
    groups: dict[tuple[float, float], list[Tensor]] = defaultdict(list)
    for name, parameter in model.named_parameters():
        is_pretrained = name.startswith(
            ("backbone.layers", "backbone.pieces", "backbone.positions")
        )
        rate = config.backbone_learning_rate if is_pretrained else config.head_learning_rate
        if parameter.requires_grad:
            groups[rate, 0.02 if parameter.dim() > 1 else 0.0].append(parameter)
    return torch.optim.AdamW(
        [
            {"params": parameters, "peak_lr": rate, "weight_decay": weight_decay}
            for (rate, weight_decay), parameters in groups.items()
        ],
        betas=(0.9, 0.98),
        fused=True,
    )


@contextmanager
def _record_activation_penalties(module: nn.Module | None) -> Iterator[list[Tensor]]:
    """Collect one penalty per call of a linear layer inside `module`."""
    penalties: list[Tensor] = []

    def add_penalty(_: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        peaks = inputs[0].abs().amax(dim=1).float()
        penalties.append(functional.relu(peaks - _MAX_ACTIVATION).square().sum())

    with ExitStack() as hooks:
        for child in module.modules() if module else ():
            if isinstance(child, nn.Linear):
                hooks.enter_context(child.register_forward_pre_hook(add_penalty))
        yield penalties
